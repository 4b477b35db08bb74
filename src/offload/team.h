/* Readies OpenMP's threads for a timing. */
#ifndef GV_OFFLOAD_TEAM_H
#define GV_OFFLOAD_TEAM_H

/* Starts a team of that size and moves any of its threads that share a CPU to free ones, without
 * binding them. The scheduler can leave two spinning threads on one CPU for a tenth of a second,
 * and until then every parallel region costs a time slice: milliseconds, not microseconds. */
void gv_team_spread(int threads);

#endif
