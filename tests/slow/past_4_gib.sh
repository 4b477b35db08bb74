#!/bin/sh
# past_4_gib.sh GPUVET [OPTION...]
# Streams more than 4 GiB through both commands and checks what lies beyond that mark.
# Needs ffmpeg, sox and 5 GiB in TMPDIR. OPTIONs go to gpuvet.
set -eu
program=$(realpath "$1")
shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

silence=4400000000 # bytes; a whole number of hops
hop=100000
frames=$((silence / 2 / hop + 4))

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# 16-bit samples: silence, then four hops of text.
yes 'the end, past four GiB' | head -c $((4 * 2 * hop)) >ending
truncate -s $silence samples
cat ending >>samples

"$program" stft ending --raw s16 --rate 16000 --hop $hop -o ending.csv "$@"

# check NAME OPTION...: the spectrogram of standard input.
check() {
    name=$1
    shift
    "$program" stft - --hop $hop -o all.csv "$@" 2>said
    [ ! -s said ] || fail "$name: $(cat said)"
    [ "$(wc -l <all.csv)" -eq $frames ] || fail "$name: $(wc -l <all.csv) frames, not $frames"
    tail -n 4 all.csv | cmp -s - ending.csv || fail "$name: the last frames differ"
    echo "ok: stft, $name"
}

ffmpeg_wav() {
    ffmpeg -nostdin -v error -f s16le -ar 16000 -i samples -c copy -f wav "$@" -
}

check "raw file" --raw s16 --rate 16000 "$@" <samples
ffmpeg_wav | check "WAV pipe from ffmpeg" "$@"
ffmpeg_wav -rf64 always | check "RF64 pipe from ffmpeg" "$@"
sox -V1 -t s16 -r 16000 -c 1 --ignore-length samples -t wav - | check "WAV pipe from sox" "$@"
sox -V1 -t s16 -r 16000 -c 1 samples -t wav - | check "WAV pipe with a wrapped length" "$@"

# 4.3 million frames of 257 floats, the last of which is the only one that is not silent.
frames=4300000
truncate -s $(((frames - 1) * 2 * 512)) wide
head -c 1024 ending | tee last >>wide
"$program" stft last --raw s16 --rate 16000 -o last.npy "$@"
"$program" stft wide --raw s16 --rate 16000 --hop 512 -o wide.npy "$@"
head -c 128 wide.npy | grep -aq "($frames, 257)" || fail "the shape of a large .npy"
cmp wide.npy last.npy $((128 + (frames - 1) * 257 * 4)) 128 || fail "the end of a large .npy"
rm wide.npy
echo "ok: stft, output past 4 GiB"

sum=$(yes 'SOME TEXT, é' | head -c $silence | cksum)
[ "$(yes 'some Text, é' | head -c $silence | "$program" upper "$@" | cksum)" = "$sum" ] ||
    fail "upper of a pipe"
"$program" upper samples -o converted "$@"
LC_ALL=C tr '[:lower:]' '[:upper:]' <ending | cmp converted - $silence 0 || fail "upper of a file"
echo "ok: upper, pipe and file"
