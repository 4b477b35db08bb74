#!/bin/sh
# Presses Tab in a real zsh and a real bash, on a pseudo-terminal that zsh provides.
set -eu
command -v zsh >/dev/null || { echo "zsh is not installed" && exit 77; }
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$1/gpuvet" --generate zsh >"$folder/_gpuvet"
"$1/gpuvet" --generate bash >"$folder/gpuvet.bash"
cd "$folder"
mkdir sub
touch 'b c.json' such.txt

cat >cases <<'END'
doc|doctor
doctor --no|doctor --no-compile
doctor --root su|doctor --root sub
doctor --log=suc|doctor --log=such.txt
stft --window bl|stft --window blackman
stft --window=bl|stft --window=blackman
stft -t4 --cen|stft -t4 --center
crossover up|crossover upper
compare b|compare b c.json
END

cat >type.zsh <<'END'
zmodload zsh/zpty
zpty shell "TERM=vt100 HISTFILE= $1"
zpty -w shell "$2; gpuvet() { echo \"\${*%/}\" >>completed; }"
while IFS='|' read -r typed _; do zpty -w shell "gpuvet $typed"$'\t'; done <cases
zpty -w shell exit
zpty -r shell >screen
exit 0
END

press_tab() {
    : >completed
    zsh -f type.zsh "$@"
    cut -d '|' -f 2 cases | diff - completed || { cat screen && exit 1; }
}
# shellcheck disable=SC2016 # zsh expands it
press_tab 'zsh -f' 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'
press_tab 'bash --norc' '. ./gpuvet.bash'
