"""Drives headless Chromium through its DevTools pipe, offline."""

import base64
import json
import os
import select
import shutil
import subprocess

CHROMIUM = shutil.which(os.environ.get("TERRACAST_TEST_BROWSER", "chromium"))
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --hide-scrollbars
--disable-component-update --disable-sync --remote-debugging-pipe""".split()  # noqa: SIM905
DESKTOP, PHONE = 1280, 390


class Browser:
    def __init__(self, profile):
        flags = [*FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads commands from descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.sent, self.events, self.session = b"", 0, [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)
        self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 300)[0], "Chromium does not answer"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.sent:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.value("typeof drawing === 'undefined' ? null : (drawVisible(), drawing)")

    def resize(self, width):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.settle()

    def open(self, path, width=DESKTOP):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.url = path.as_uri()
        self.call("Page.navigate", url=self.url)
        while not self.heard("Page.loadEventFired"):
            self.receive()
        self.settle()

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def complaints(self):
        """Everything on the console, and every request but for the page itself."""
        requests = [event["request"]["url"] for event in self.heard("Network.requestWillBeSent")]
        console = [*self.heard("Runtime.exceptionThrown"), *self.heard("Runtime.consoleAPICalled")]
        foreign = [url for url in requests if url != self.url and not url.startswith(("data:", "blob:"))]
        return [*console, *self.heard("Log.entryAdded"), *self.heard("Page.javascriptDialogOpening"), *foreign]

    def screenshot(self, path):
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        picture = self.call("Page.captureScreenshot", clip={**size, "scale": 1}, captureBeyondViewport=True)
        path.write_bytes(base64.b64decode(picture["data"]))
