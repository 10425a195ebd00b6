// The "scores" estimator, for the kind of pass that precedes this file.

// clang-format off
#include "../../../inst/kernels/tile.h"
#include "../../../inst/kernels/answers.h"
#include "../../../inst/kernels/steps.h"
#include "../../../inst/kernels/moderation.h"
#include "../../../inst/kernels/families.h"
#include "../../../inst/kernels/sites.h"
#include "../../../inst/kernels/site_fitting.h"
#include "../../../inst/kernels/scores.h"
// clang-format on
