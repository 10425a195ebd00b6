seated_devices <- function(device, workers, devices, answers = 1e7) {
  vapply(rank_workers(rep("node", workers)), function(worker) {
    worker_device(device, worker, 1, answers, 4, devices)
  }, "")
}

local_slurm_gpus <- function(job = NA, step = NA, .envir = parent.frame()) {
  withr::local_envvar(
    SLURM_JOB_GPUS = job, SLURM_STEP_GPUS = step, .local_envir = .envir
  )
}

test_that("workers are ranked within their own machines", {
  workers <- rank_workers(c("a", "b", "a", "b", "a"))
  expect_equal(vapply(workers, `[[`, 0, "rank"), c(1, 1, 2, 2, 3))
  expect_equal(vapply(workers, `[[`, 0, "workers"), c(3, 2, 3, 2, 3))
})

test_that("workers divide a machine's cores, and get at least one", {
  share <- function(workers) {
    worker_cores(rank_workers(rep(machine_id(), workers), cores = 16)[[1]])
  }
  expect_equal(vapply(c(1, 3, 16, 20), share, 0), c(16, 5, 1, 1))
})

test_that("a worker elsewhere counts its own cores, whatever future has set", {
  worker <- rank_workers("job", cores = 64)[[1]]
  withr::local_options(mc.cores = NULL)
  available <- unname(parallelly::availableCores())
  withr::local_options(mc.cores = 1)
  expect_equal(worker_cores(worker), available)
})

test_that("workers take turns at the GPUs that have double precision", {
  local_slurm_gpus()
  devices <- gpu_list(c(TRUE, FALSE, TRUE))
  for (device in c("gpu", "opencl", "auto")) {
    expect_equal(seated_devices(device, 3, devices), paste("card", c(1, 3, 1)))
  }
})

test_that("a named device, the CPU and a lone automatic choice are kept", {
  local_slurm_gpus()
  devices <- gpu_list(c(TRUE, TRUE), units = c(10L, 100L))
  expect_equal(seated_devices("card 2", 2, devices), c("card 2", "card 2"))
  expect_equal(seated_devices("auto", 2, devices, 10), c("cpu", "cpu"))
  expect_equal(seated_devices("auto", 1, devices), "card 2")
  expect_equal(seated_devices("cpu", 1, stop("no driver is loaded")), "cpu")
})

test_that("workers keep to the GPUs that Slurm assigned", {
  local_slurm_gpus(job = "1,3")
  four <- gpu_list(rep(TRUE, 4))
  expect_equal(seated_devices("gpu", 3, four), paste("card", c(2, 4, 2)))
  # The driver has hidden the others, and numbers these two from the start.
  expect_equal(seated_devices("gpu", 2, four[1:3, ]), paste("card", 1:2))
  local_slurm_gpus(job = "1,3", step = "3")
  expect_equal(seated_devices("gpu", 2, four), c("card 4", "card 4"))
  local_slurm_gpus(job = "7")
  expect_refusal(seated_devices("gpu", 1, four), "Slurm")
})
