// The hidden file through which the runs that write to one folder take turns.
#pragma once

#define RUNS_FILE ".silt-runs"

// Its first locks. Those of claims start at 2^32.
enum { LOCK_CLAIMS, LOCK_STATISTICS };
