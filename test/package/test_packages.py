"""The release's archives and .deb, which scripts/test --full makes first, and `cmake --install`."""

import os
import subprocess
import tarfile

import pytest

from harness.jdks import run
from harness.jvm import agent_option
from harness.paths import BUILD, ROOT
from support.empty_root import assert_runs_in_an_empty_root
from support.recordings import shop
from support.tools import output_of, saved
from support.users import in_own_mounts

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("packages")]


def succeed(*command, **settings):
    """In the caller's environment, which has the download cache and the compiler's."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=2400, **settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def packages():
    """The archive and the .deb for x86-64, and then for AArch64."""
    return succeed(ROOT / "scripts/package").split()


def test_your_own_build_can_be_packed(tmp_path):
    archive, _ = succeed(ROOT / "scripts/package", BUILD, tmp_path).split()
    with tarfile.open(archive) as members:
        (tool,) = [one for one in members if one.name.endswith("/bin/jfrview")]
        assert tool.size == (BUILD / "jfrview").stat().st_size


@pytest.fixture(scope="module")
def unpacked(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("un packed")
    succeed("tar", "-xzf", packages[0], "-C", folder)
    [top] = folder.iterdir()
    return top


def test_what_the_archive_holds(packages):
    top = f"jfrview-{output_of('--version').split()[1]}-linux-{os.uname().machine}"
    assert packages[0].endswith(f"/{top}.tar.gz")
    with tarfile.open(packages[0]) as archive:
        names = {name.removeprefix(f"{top}/") for name in archive.getnames()}
    libraries = "abseil cpp-httplib fmt lz4 re2 termpaint zlib zstd".split()
    assert names >= {
        *"bin/jfrview lib/libjfrview.so share/man/man1/jfrview.1 share/doc/jfrview/LICENSE".split(),
        *["share/bash-completion/completions/jfrview", "share/zsh/site-functions/_jfrview"],
        *(f"share/doc/jfrview/licences/{library}.txt" for library in libraries),
    }


def test_musls_loader_finds_all_that_the_agent_imports(unpacked):
    loader = "/lib/ld-musl-x86_64.so.1"
    result = run(loader, "--list", unpacked / "lib/libjfrview.so")
    assert (result.returncode, result.stderr) == (0, "")
    # The check can fail: the ordinary build is for glibc alone.
    assert run(loader, "--list", BUILD / "libjfrview_jfr.so").returncode != 0


def test_the_archive_for_aarch64(packages, tmp_path):
    def symbols(path, is_imported):
        rows = [line.split() for line in succeed("readelf", "-W", "--dyn-syms", path).splitlines()]
        return {
            row[7].partition("@")[0]
            for row in rows
            if len(row) > 7
            and (row[6] == "UND") == is_imported
            and (row[4] == "GLOBAL" or not is_imported)
        }

    succeed("tar", "-xzf", packages[2], "-C", tmp_path, "--strip-components=1")
    agent = tmp_path / "lib/libjfrview.so"
    assert "AArch64" in succeed("readelf", "--file-header", agent)
    assert "ld-linux" not in succeed("readelf", "--dynamic", agent)
    imports = symbols(agent, True)
    assert "pread" in imports and imports <= symbols("/lib/ld-musl-x86_64.so.1", False)
    words = ["view", "all-views", saved(tmp_path, shop())]
    theirs = run("qemu-aarch64", tmp_path / "bin/jfrview", *words)
    assert theirs.stdout == output_of(*words)


def test_the_tool_of_the_release_runs_in_an_empty_root(unpacked, tmp_path):
    assert_runs_in_an_empty_root(unpacked / "bin/jfrview", tmp_path)


def assert_answers(jvm):
    jvm.await_recording()
    jvm.tell("tick 3 hello")
    assert jvm.jcmd("JFR.view", "Tick", "maxage=20m").count("hello") == 3


def test_the_main_job_from_the_archive(unpacked, launch):
    jvm = launch(agent_option(library=unpacked / "lib/libjfrview.so"), agent=None)
    jvm.tell("alpha")
    assert_answers(jvm)
    tool = run(unpacked / "bin/jfrview", "view", "Tick", str(jvm.pid))
    assert tool.stdout.count("hello") == 3


@pytest.mark.jdks(25)
def test_attach_finds_the_agent_of_the_archive_through_a_link(unpacked, launch, tmp_path):
    (tmp_path / "jfrview").symlink_to(unpacked / "bin/jfrview")
    jvm = launch(agent=None)
    assert run(tmp_path / "jfrview", "attach", str(jvm.pid)).returncode == 0
    assert f"{unpacked}/lib/libjfrview.so" in succeed("cat", f"/proc/{jvm.pid}/maps")


@pytest.mark.jdks(8, 25)
def test_java_tool_options(unpacked, launch):
    option = agent_option("maxage=2h", unpacked / "lib/libjfrview.so")
    jvm = launch(agent=None, wrapper=["env", f"JAVA_TOOL_OPTIONS='{option}'"])
    assert_answers(jvm)
    assert "maxage=2h" in jvm.jcmd("JFR.check")


def after_installing(command, folder):
    """A wrapper under which the system's folders have changed for its program alone."""
    folder.mkdir()
    steps = [f"mount -t tmpfs tmpfs {folder}"]
    for name in ("usr", "etc", "var"):
        layers = f"lowerdir=/{name},upperdir={folder}/{name},workdir={folder}/{name}-work"
        steps += [f"mkdir {folder}/{name} {folder}/{name}-work"]
        steps += [f"mount -t overlay overlay -o {layers} /{name}"]
    return in_own_mounts(" && ".join([*steps, f"PATH=$PATH:/usr/sbin:/sbin {command} >&2"]))


@pytest.mark.jdks(25)
@pytest.mark.parametrize("prefix", ["/usr", "/usr/local"], ids=["deb", "cmake"])
def test_once_installed_the_name_is_enough(prefix, packages, launch, tmp_path):
    command = f"dpkg -i {packages[1]}" if prefix == "/usr" else f"cmake --install {BUILD}"
    wrapper = after_installing(command, tmp_path / "layers")
    jvm = launch("-agentpath:libjfrview.so", agent=None, wrapper=wrapper)
    assert_answers(jvm)
    inside = ["nsenter", "--mount", f"--target={jvm.pid}"]
    late = launch(agent=None, wrapper=inside)
    succeed(*inside, f"{prefix}/bin/jfrview", "attach", str(late.pid))
    assert f"{prefix}/lib/libjfrview.so" in succeed("cat", f"/proc/{late.pid}/maps")
    assert "jfrview" in succeed(*inside, "zsh", "-fc", "print -l ${^fpath}/_jfrview(N)")


def histogram_of_another_project(folder, lines, *options):
    """It has targets of the names that our own build has."""
    (folder / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.18)
        project(other CXX)
        add_library(absl::strings INTERFACE IMPORTED GLOBAL)
        add_library(jfrview_abseil INTERFACE)
        {lines}
        add_executable(histogram "{ROOT}/examples/histogram.cpp")
        target_link_libraries(histogram PRIVATE jfrview::jfr)"""
    )
    succeed("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *options)
    succeed("cmake", "--build", folder / "build")
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (folder / "build/CMakeCache.txt").read_text()
    recording = saved(folder, shop())
    expected = succeed(BUILD / "examples/histogram", recording)
    assert succeed(folder / "build/histogram", recording) == expected != ""


def test_find_package(unpacked, tmp_path):
    lines = "find_package(jfrview 0.1 REQUIRED)"
    histogram_of_another_project(tmp_path, lines, f"-DCMAKE_PREFIX_PATH={unpacked}")


def test_fetch_content(tmp_path):
    # Of the files as they are now, whether or not they are committed.
    origin = tmp_path / "origin.git"
    git = ["git", "-c", "user.name=test", "-c", "user.email=", f"--git-dir={origin}"]
    succeed("git", "init", "--bare", "--initial-branch=main", origin)
    succeed(*git, f"--work-tree={ROOT}", "add", "--all")
    succeed(*git, f"--work-tree={ROOT}", "commit", "--message=All")
    lines = f"""include(FetchContent)
        FetchContent_Declare(jfrview GIT_REPOSITORY {origin.as_uri()} GIT_TAG main)
        FetchContent_MakeAvailable(jfrview)"""
    histogram_of_another_project(tmp_path, lines)
