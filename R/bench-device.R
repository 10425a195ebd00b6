#' Time a device's basic operations
#'
#' Tells whether a slow fit is the fault of the driver, the transfers or the
#' model. It times an empty launch, transfers of 32 MB, double-precision
#' arithmetic, the Cholesky factor of a 1000 x 1000 matrix and five matrix
#' products. The last two kinds also run on the host, with R's own BLAS and
#' LAPACK, and every result of the device's is checked against the host's.
#' They need CLBlast, and are left out without it.
#'
#' Each product is timed as one call of CLBlast, and by the routine that ogive
#' uses, which cuts a long inner dimension into pieces. Where a cut would not
#' pay, the two are the same call. Shapes are written (m, n, k) for an m x n
#' result with inner dimension k, and a prime marks a transposed operand.
#'
#' @param device String: an OpenCL device, as [ogive_devices()] describes.
#'   `"auto"` means `"opencl"` here.
#' @param save Logical: keep the rate of the arithmetic, so that `device =
#'   "auto"` goes by it from now on? It holds until the driver changes, or until
#'   you delete `device-rates.rds` in `tools::R_user_dir("ogive", "config")`.
#' @return A data frame of class `ogive_device_benchmark`, with the columns
#'   * `test` and `case`: what was timed;
#'   * `method`: `"ogive"` or `"CLBlast"` on the device, or `"host"`;
#'   * `seconds`: the median of repeated calls, with any operands already on the
#'     device;
#'   * `rate` and its `unit`;
#'   * `transfer`: the seconds that moving the operands and the result would
#'     add, at the measured rates for pageable memory;
#'   * `compilation`: the seconds that only the first call took, which later
#'     runs in the same R session are spared;
#'   * `error`: the largest difference from the host's result, relative to its
#'     largest entry.
#'
#'   Its attributes are `hardware`, a list of the device's `name`, `type` and
#'   `driver` and the host's `blas`, and `format_version`. `print()` adds what
#'   the figures mean, and `plot()` returns a ggplot of the times.
#' @examplesIf interactive() && any(ogive_devices()$fp64[-1])
#' benchmark <- ogive_benchmark_device()
#' benchmark
#' plot(benchmark)
#' @export
ogive_benchmark_device <- function(device = "auto", save = FALSE) {
  check_flag(save)
  shapes <- data.frame(
    m = c(1000, 60, 423, 1024, 2), n = c(1000, 60, 423, 256, 32),
    k = c(1000, 5000, 5000, 16384, 238800),
    transpose_a = c(FALSE, FALSE, FALSE, TRUE, FALSE),
    transpose_b = c(FALSE, TRUE, TRUE, FALSE, FALSE)
  )
  benchmark_device(
    device, shapes,
    side = 1000, megabytes = 32, seconds = 0.4, save = save
  )
}

#' [ogive_benchmark_device()] at any size
#'
#' @param shapes Data frame with a row for each product: `m`, `n`, `k`,
#'   `transpose_a` and `transpose_b`.
#' @param side Integer: of the matrix to factor.
#' @param megabytes Number: the size of a transfer.
#' @param seconds Number: for how long to repeat each operation.
#' @noRd
benchmark_device <- function(device, shapes, side, megabytes, seconds,
                             save = FALSE) {
  hardware <- choose_hardware(
    if (identical(device, "auto")) "opencl" else device
  )
  if (hardware$opencl == 0) {
    abort(c(
      "{.arg device} must be an OpenCL device, to be compared with the host.",
      i = "{.fn ogive_devices} lists them."
    ))
  }
  withr::local_options(matprod = "blas")
  rows <- time_basics(hardware, megabytes, seconds)
  if (cpp_has_clblast()) {
    rows <- with_optional_seed(1, rbind(
      rows, time_cholesky(hardware, side, seconds),
      do.call(rbind, lapply(seq_len(nrow(shapes)), function(i) {
        time_product(hardware, shapes[i, ], seconds)
      }))
    ))
  } else {
    inform(c("The matrices are left out, for want of CLBlast.", clblast_remedy))
  }
  if (save) save_rate(hardware, rows$rate[rows$test == "arithmetic"])
  pageable <- rows$rate[match(transfer_cases[1:2], rows$case)] * 1e9
  rows$transfer <- rows$sent / pageable[1] + rows$fetched / pageable[2]
  columns <- c(
    "test", "case", "method", "seconds", "rate", "unit", "transfer",
    "compilation", "error"
  )
  structure(
    rows[columns],
    class = c("ogive_device_benchmark", "data.frame"),
    format_version = current_format,
    hardware = c(
      hardware[c("name", "type", "driver")],
      blas = extSoftVersion()[["BLAS"]]
    )
  )
}

# In the order in which the core measures them.
transfer_cases <- c(
  "to device, pageable", "to host, pageable", "to device, pinned",
  "to host, pinned"
)

#' Time an operation on the device
#'
#' @param operation String; `src/device/benchmark.h` describes them.
#' @inheritParams benchmark_device
#' @param a,b Numeric matrices: the operands, as they are stored.
#' @param transposed Logical vector: a flag for each operand.
#' @return A list with, for each way of doing it, a list of `seconds`,
#'   `compilation`, `work` and the `result` as a vector.
#' @noRd
time_on_device <- function(hardware, operation, seconds, a = diag(0),
                           b = diag(0), transposed = c(FALSE, FALSE)) {
  call_engine(cpp_measure(hardware, operation, a, b, transposed, seconds))
}

#' Time a function on the host
#'
#' @param f Function without arguments.
#' @param work Number: its floating-point operations.
#' @inheritParams benchmark_device
#' @return A list like an element of [time_on_device()]'s.
#' @noRd
time_on_host <- function(f, work, seconds) {
  laps <- numeric()
  repeat {
    started <- now()
    result <- f()
    laps <- c(laps, now() - started)
    if (sum(laps) >= seconds) break
  }
  list(
    seconds = stats::median(laps), compilation = NA_real_, work = work,
    result = result
  )
}

#' Rows of the benchmark
#'
#' @param times List of measurements, as from [time_on_device()].
#' @param test,case,method Character vectors that label them.
#' @param unit String: of 1e9 units of work a second, or `NA` for no rate.
#' @param error Numeric vector: differences from the host's result.
#' @param sent,fetched Numeric vectors: the bytes of operands and result.
#' @noRd
benchmark_rows <- function(times, test, case, method = "ogive",
                           unit = "GFLOP/s", error = NA_real_,
                           sent = NA_real_, fetched = NA_real_) {
  field <- function(name) vapply(times, `[[`, 0, name)
  data.frame(
    test, case, method,
    seconds = field("seconds"),
    rate = if (is.na(unit)) NA_real_ else
      field("work") / field("seconds") / 1e9,
    unit, compilation = field("compilation"), error, sent, fetched
  )
}

#' Rows that set the device's ways of computing a matrix beside the host's
#'
#' @param device List from [time_on_device()].
#' @param host List from [time_on_host()].
#' @inheritParams benchmark_rows
#' @param operands Number: how many numbers the operands hold.
#' @noRd
comparison_rows <- function(device, host, test, case, method, operands) {
  error <- vapply(device, function(time) {
    max(abs(time$result - host$result)) / max(abs(host$result))
  }, 0)
  rbind(
    benchmark_rows(
      device, test, case, method,
      error = error, sent = 8 * operands, fetched = 8 * length(host$result)
    ),
    benchmark_rows(list(host), test, case, "host")
  )
}

#' The rows for launches, transfers and arithmetic
#'
#' @inheritParams time_on_device
#' @inheritParams benchmark_device
#' @noRd
time_basics <- function(hardware, megabytes, seconds) {
  time <- function(...) time_on_device(hardware, seconds = seconds, ...)
  payload <- matrix(1, megabytes * 1e6 / 8)
  rbind(
    benchmark_rows(
      time("launch"), "launch", "empty kernel",
      unit = NA_character_
    ),
    benchmark_rows(
      time("transfer", a = payload), "transfer", transfer_cases,
      unit = "GB/s"
    ),
    benchmark_rows(time("arithmetic"), "arithmetic", "fp64 multiply-add")
  )
}

#' The rows for a Cholesky factor
#'
#' @inheritParams time_basics
#' @inheritParams benchmark_device
#' @noRd
time_cholesky <- function(hardware, side, seconds) {
  noise <- random_matrix(side, side)
  x <- noise + t(noise) + diag(2 * side, side)
  device <- time_on_device(hardware, "cholesky", seconds, x)
  lower <- matrix(device[[1]]$result, side) * lower.tri(x, diag = TRUE)
  device[[1]]$result <- t(lower)
  host <- time_on_host(function() chol(x), device[[1]]$work, seconds)
  comparison_rows(
    device, host, "Cholesky", paste(side, "x", side), "ogive", length(x)
  )
}

#' The rows for a product
#'
#' @inheritParams time_basics
#' @param shape A row of `shapes`; see [benchmark_device()]. At most one operand
#'   may be transposed, as R has no single call for both.
#' @noRd
time_product <- function(hardware, shape, seconds) {
  transposed <- c(shape$transpose_a, shape$transpose_b)
  a <- random_matrix(shape$m, shape$k)
  b <- random_matrix(shape$k, shape$n)
  if (transposed[1]) a <- t(a)
  if (transposed[2]) b <- t(b)
  kind <- 1 + transposed[1] + 2 * transposed[2]
  multiply <- list(`%*%`, crossprod, tcrossprod)[[kind]]
  case <- sprintf(
    "%s (%d, %d, %d)", c("AB", "A'B", "AB'")[kind], shape$m, shape$n, shape$k
  )
  device <- time_on_device(hardware, "product", seconds, a, b, transposed)
  host <- time_on_host(function() multiply(a, b), device[[1]]$work, seconds)
  comparison_rows(
    device, host, "product", case, c("CLBlast", "ogive"), length(a) + length(b)
  )
}

# A matrix of uniform numbers between -1 and 1.
random_matrix <- function(rows, columns) {
  matrix(stats::runif(rows * columns, -1, 1), rows, columns)
}
