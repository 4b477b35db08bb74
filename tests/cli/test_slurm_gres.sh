#!/bin/sh
# contrib/slurm/gpus-of-node reads each form of Gres. tests/slow/on_slurm.sh tries the rest.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
# shellcheck disable=SC2016 # for the script that is written
printf '#!/bin/sh\necho "$GRES"; echo "$GRES"\n' >"$folder/sinfo"
chmod +x "$folder/sinfo"

while read -r gres expected; do
    found=$(GRES=$gres PATH="$folder:$PATH" contrib/slurm/gpus-of-node n1)
    [ "$found" = "$expected" ] || { echo "$gres gives \"$found\", not \"$expected\"" && exit 1; }
done <<'END'
gpu:8 8
gpu:h100:8(S:0-1) 8
gpu:a100:4(S:0,1),gpu:t4:2,shard:16,mps:400 6
gpu:2080:2 2
gpu 1
gpu_mem:40G
gpu:a100:1,gpu:1g.10gb:7
(null)
END
