"""The Debian package, unpacked far from the checkout, and ./run."""

from harness import *

CONSUMER = """
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
find_package(addrfuzz 0.1 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE addrfuzz::selector)
"""
MAIN = """
#include "selector/selector.h"
int main() { return addrfuzz::selectionRules().empty(); }
"""


class Package(SystemTest):
    def complete(self, prefix, *words):
        script = """source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _addrfuzz "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
        completion = prefix / "share/bash-completion/completions/addrfuzz"
        return self.call("bash", "-c", script, "bash", completion, prefix / "bin/addrfuzz", *words).stdout.split()

    def test_the_package_works_wherever_it_is_unpacked(self):
        self.need_programs("dpkg-deb", "dpkg-shlibdeps", "file", "llc-16", "clang++-22")
        with tempfile.TemporaryDirectory() as staging:  # dpkg-shlibdeps takes no blanks in paths.
            self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", staging)
            (package,) = pathlib.Path(staging).glob("*.deb")
            self.assertIn("libllvm22", self.call("dpkg-deb", "--field", package, "Depends").stdout)
            self.call("dpkg-deb", "--extract", package, self.folder)
        prefix = self.folder / "usr"
        for path in prefix.rglob("*"):
            self.assertFalse(path.is_symlink(), path)
            if path.is_file() and (path.parent.name == "bin" or path.suffix == ".cmake"):
                self.assertFalse(f"{SOURCE}/corpus".encode() in path.read_bytes(), path)

        program = prefix / "bin/addrfuzz"
        flags = "--llc llc-16 --mcpu gfx900 --isel sdag --family smem --jobs 1 --seed 1 --count 32"
        self.call(program, "fuzz", *flags.split(), status=1)
        self.call(program, "report")
        self.assertTrue((self.folder / "addrfuzz-out/report/report.css").exists())
        self.assertTrue(list((prefix / "share/addrfuzz/corpus/seeds").iterdir()))
        self.assertIn(r"\fB\-\-fail\-on", (prefix / "share/man/man1/addrfuzz.1").read_text())
        self.assertEqual(self.complete(prefix, "fu"), ["fuzz"])
        self.assertEqual(self.complete(prefix, "fuzz", "--ti"), ["--time"])
        self.assertEqual(self.complete(prefix, "fuzz", "--family", "ds,sm"), ["ds,smem"])

        (self.folder / "CMakeLists.txt").write_text(CONSUMER)
        (self.folder / "main.cpp").write_text(MAIN)
        self.call("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=clang++-22", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("ninja", "-C", "build")
        self.call(self.folder / "build/consumer")


class Run(SystemTest):
    """The real script, in a project whose addrfuzz only shows what it was given."""

    def test_it_builds_once_and_leaves_the_folder_and_the_streams_to_the_program(self):
        checkout = self.folder / "a checkout"
        checkout.mkdir()
        shutil.copy(SOURCE / "run", checkout)
        (checkout / "program").write_text('#!/bin/sh\npwd; printf "[%s]" "$@"; cat; exit 125\n')
        (checkout / "program").chmod(0o755)
        (checkout / "CMakeLists.txt").write_text(
            """cmake_minimum_required(VERSION 3.25)
            project(sample NONE)
            option(ADDRFUZZ_TESTS "" ON)
            add_custom_command(OUTPUT built COMMAND install -D ../program bin/addrfuzz COMMAND touch built)
            add_custom_target(addrfuzz DEPENDS built)"""
        )

        def run(script):
            done = self.call(script, "check", "my file.ll", stdin=None, input="text", status=125)
            self.assertEqual(done.stdout, f"{self.folder}\n[check][my file.ll]text")
            return done.stderr

        self.assertIn("Generating built", run(checkout / "run"))
        (self.folder / "link").symlink_to(checkout / "run")
        self.assertEqual(run(self.folder / "link"), "")
        run(checkout.rename(self.folder / "moved") / "run")
