#include "cli/samples.h"

#include "doctor/trees.h"

#include <stdlib.h>

#define SMALL "tiny:total_mem=2097152:l2_cache_size=65536"
#define BRIEFLY " --max 4K --budget 0.02"

const sample_run sample_runs[] = {
    {"check", "STANDIN_DEVICES=" SMALL " gpuvet check --no-compile" BRIEFLY, 0, false},
    {"check-passive", "STANDIN_DEVICES=h100:ecc_uncorrected=2,h200 gpuvet check --passive", 0,
     false},
    {"info", "STANDIN_DEVICES=h100 gpuvet info", 0, true},
    {"arch", "gpuvet arch kepler 'RTX 3060'", 0, true},
    {"verify", "STANDIN_DEVICES=" SMALL " gpuvet verify", 0, false},
    {"verify-faulty", "STANDIN_DEVICES=" SMALL ":stuck_byte=4096:memory_share=0.45 gpuvet verify",
     1, false},
    {"compare-pair",
     "gpuvet compare " FROZEN_REPORTS "verify.json " FROZEN_REPORTS "verify-faulty.json", 1, true},
    {"compare-fleet",
     "gpuvet compare " FROZEN_REPORTS "verify*.json " FROZEN_REPORTS "check.json /dev/null", 1,
     true},
    {"doctor", "gpuvet doctor --root \"$SAMPLE_TREE\"", 1, true},
    {"doctor-log", "gpuvet doctor --log tests/fixtures/logs/kernel.log", 1, true},
    {"doctor-explain", "gpuvet doctor --explain 803", 0, true},
    {"occupancy", "gpuvet occupancy --gpu T4 --threads 96 --regs 72 --grid 1000 --sweep threads", 0,
     true},
    {"occupancy-build", "gpuvet occupancy --ptxas tests/fixtures/builds/ptxas.txt", 0, true},
    {"crossover", "gpuvet crossover upper" BRIEFLY, 0, false},
    {"scaling", "gpuvet scaling upper" BRIEFLY, 0, false},
    {"advise", "gpuvet advise --from " FROZEN_REPORTS "check.json --in 1.5G --cpu-time 0.25s", 0,
     true},
    {NULL, "gpuvet report " FROZEN_REPORTS "check.json", 0, true},
    {NULL, "printf abcdefgh | gpuvet stft - --raw s16 --rate 8000 --size 4 --format csv -o -", 0,
     true},
    {NULL, "echo 1.5 words | gpuvet upper", 0, true},
    {NULL, NULL, 0, false},
};

int samples_prepare(void **state)
{
    (void)state;
    return setenv("SAMPLE_TREE",
                  tree_make(tree_desktop,
                            "usr/bin/gcc-14=\nusr/bin/g++-14=\n-usr/bin/gcc\nusr/bin/gcc>gcc-14\n"),
                  1);
}
