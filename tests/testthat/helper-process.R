# Other R processes, for tests of signals, forks and drivers.

skip_unless_installed_here <- function() {
  skip_if_not_installed("callr")
  skip_if(
    is.null(utils::packageDescription("ogive")$Built), "ogive is not installed"
  )
}

# Runs a function of a small model and its start in a new R process.
in_new_process <- function(f, env = character(), ...) {
  skip_unless_installed_here()
  model <- factor_model(one_factor_data(40, c(3, 2, 2)))
  callr::r(
    f, list(model, start_point(model), ...),
    env = c(callr::rcmd_safe_env(), env), timeout = 300
  )
}

wait_until <- function(is_ready) {
  for (i in 1:1200) if (is_ready()) break else Sys.sleep(0.05)
  expect_true(is_ready())
}

# Runs `f(...)` in a new R process, and presses Ctrl-C once `is_ready()`.
# Returns its `result`, and the `session`, which lasts as long as `frame`.
with_ctrl_c <- function(f, arguments, is_ready, frame = parent.frame()) {
  skip_on_os("windows")
  skip_unless_installed_here()
  session <- callr::r_session$new(wait_timeout = 60000)
  withr::defer(session$close(), frame)
  session$call(f, arguments)
  wait_until(is_ready)
  session$interrupt()
  expect_equal(session$poll_process(60000), "ready")
  list(result = session$read()$result, session = session)
}

# Runs `f(...)` in a new R process, and returns what that printed. A write past
# `bytes`, rounded down to blocks of 512, fails there as on a full disk.
with_file_limit <- function(bytes, f, arguments) {
  skip_on_os("windows")
  skip_unless_installed_here()
  job <- withr::local_tempfile()
  environment(f) <- globalenv()
  saveRDS(list(f, arguments), job)
  script <- withr::local_tempfile(lines = c(
    "job <- readRDS(commandArgs(TRUE))",
    "invisible(do.call(job[[1]], job[[2]]))"
  ))
  limited <- sprintf("trap '' XFSZ; ulimit -f %d; exec \"$@\"", bytes %/% 512)
  callr::run(
    "sh", c("-c", limited, "sh", R.home("bin/Rscript"), script, job),
    env = c("current", R_LIBS = paste(.libPaths(), collapse = ":")),
    stderr_to_stdout = TRUE, timeout = 300
  )$stdout
}

# How many draws of each chain a checkpoint holds.
draws_saved <- function(file) {
  if (file.exists(file)) nrow(readRDS(file)$run$draws) else 0
}

# Environment variables that give the OpenCL driver of a new process a fault,
# and pass its device off as a `card`: "fast" or "slow".
faulty_driver <- function(fault, card = "") {
  skip_on_os(c("windows", "mac"))
  skip_unless_installed_here()
  library <- file.path(tempdir(), "faulty-driver.so")
  if (!file.exists(library)) {
    file.copy(test_path("fixtures", "faulty-driver.cpp"), tempdir())
    callr::rcmd(
      "SHLIB", c("faulty-driver.cpp", "-Wl,--no-as-needed", "-lOpenCL"),
      wd = tempdir(), fail_on_status = TRUE
    )
  }
  c(OGIVE_OPENCL_LIBRARY = library, DRIVER_FAULT = fault, DRIVER_CARD = card)
}
