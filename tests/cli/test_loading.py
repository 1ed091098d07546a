"""Which libraries the command loads, and from where."""


def test_netcdf_is_loaded_only_to_write_a_grid(terracast, stations):
    terracast.environment["LD_DEBUG"] = "files"
    grid = "velocity", "predict", terracast.write("in.csv", stations), "-R", "99/101/34/36", "-I", "1", "-o"
    loaded = terracast.run(*grid, "grid.csv").stderr
    assert "libfmt" in loaded and "libnetcdf" not in loaded and "libcurl" not in loaded
    assert "libnetcdf" in terracast.run(*grid, "grid.nc").stderr


def test_no_library_comes_from_the_current_folder(terracast):
    for name in ("libstdc++.so.6", "libc.so.6"):
        terracast.write(name, ["not a library"])
    assert terracast.run("--version").stdout.startswith("terracast")
