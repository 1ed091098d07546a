# Everything lives inside the checkout: the environment in .env, the build in build.
IN_ENV := scripts/in-env .env
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: run build test lint format sanitize fuzz bench reproduce clean configure

run: build
	@build/terracast demo build/demo

build: configure
	@$(IN_ENV) cmake --build --preset default -j $(JOBS) >&2

test: configure
	$(IN_ENV) cmake --build --preset tests -j $(JOBS)
	$(IN_ENV) build/terracast_tests --gtest_brief=1 --gtest_output=xml:build/reports/cpp.xml
	$(IN_ENV) pytest --junitxml=build/reports/python.xml

lint: configure
	$(IN_ENV) scripts/lint $(JOBS)

format: .env/.ready
	$(IN_ENV) scripts/lint --fix

bench: configure bench/.env/.ready
	$(IN_ENV) cmake --build --preset bench -j $(JOBS)
	scripts/in-env bench/.env python bench/run.py $(WORKFLOWS)

reproduce: configure
	$(IN_ENV) cmake --build --preset bench -j $(JOBS)
	$(IN_ENV) python bench/reproduce.py $(WORKFLOWS)

sanitize: .env/.ready
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(IN_ENV) fuzz/run tests

fuzz: .env/.ready
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(IN_ENV) fuzz/run $(or $(SECONDS_EACH),212) $(TARGETS)

clean:
	rm -rf build

configure: .env/.ready
	@$(IN_ENV) cmake --preset default --log-level=WARNING >&2

.env/.ready: environment.yml
	@scripts/create-env environment.yml .env >&2

bench/.env/.ready: bench/environment.yml
	@scripts/create-env bench/environment.yml bench/.env >&2
