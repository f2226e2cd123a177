#!/usr/bin/env bash
# Writes the manual page from the program's own help: man-page.sh PROGRAM OUTPUT
set -euo pipefail
program=$1

escape() { sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/^[.']/\\\\\&&/"; }

# Each flag becomes a tagged paragraph. Its text follows two blanks, or stands on the next line.
describe() {
  "$program" "$1" --help | escape | sed -E \
    -e '/^(Options|Positionals):$/d' -e '/^$/d' -e '/^  \\-h,/d' \
    -e 's/^Usage: .*addrfuzz (.*)/.PP\n.B addrfuzz \1/' \
    -e 's/^  ([^ ]+( [^ ]+)*)( {2,}(.*))?$/.TP\n\\fB\1\\fR\n\\\&\4/' \
    -e 's/^ +//'
}

{
  cat <<END
.TH ADDRFUZZ 1 "" "$("$program" --version)"
.SH NAME
addrfuzz \\- differential fuzzer for address selection in LLVM's AMDGPU back end
.SH SYNOPSIS
.B addrfuzz
.I command
.RI [ options ]
.SH DESCRIPTION
.B addrfuzz
compiles LLVM IR with llc, runs the machine code on a model of the GPU, and compares the results
with what the IR means. It needs no GPU.
.SH COMMANDS
END
  for command in $("$program" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p'); do
    echo ".SS $command"
    describe "$command"
  done
  cat <<'END'
.SH EXIT STATUS
.TP
0
Nothing was found, or nothing that fails.
.TP
1
There is a finding: a miscompile, a hazard, a disputed result or a crash.
.TP
2
Wrong usage, or input that cannot be read.
.TP
125
Inconclusive. To git bisect run, this means "skip".
.SH EXAMPLES
.nf
addrfuzz fuzz \-\-time 60
addrfuzz report addrfuzz\-out
addrfuzz check \-\-mcpu gfx1100 kernel.ll
.fi
.SH SEE ALSO
.BR llc (1),
and the pages in share/doc/addrfuzz/docs under the installation's prefix.
END
} >"$2"
