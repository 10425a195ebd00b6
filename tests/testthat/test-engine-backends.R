# Every back end against scalar code, at sizes that fill no tile.

awkward_models <- list(
  factor_model(one_factor_data(1, rep_len(2:11, 135)), 27),
  factor_model(one_factor_data(7, 2)),
  factor_model(one_factor_data(7, rep_len(11:2, 65)), 2),
  factor_model(one_factor_data(257, c(2:11, 20, 3, 2)), 3),
  factor_model(one_factor_data(4099, c(2, 5, 11))),
  crowded_model()
)

probe_all <- function(hardware, method) {
  Map(function(model, replicates) {
    probe_density(
      model, hardware, method, random_offsets(model, 2, 0.02), "standardized",
      replicates,
      refreshes = 2L
    )
  }, awkward_models, c(1L, 2L, 3L))
}

expect_agreement <- function(label, probes, references) {
  for (field in c("log_density", "gradient", "auxiliaries")) {
    errors <- mapply(function(probe, reference) {
      relative_error(probe[[field]], reference[[field]])
    }, probes, references)
    expect_figure(paste0(label, ", ", field), errors, 1e-9)
  }
}

for (method in estimators) {
  scalar <- probe_all(vector_hardware("scalar"), method)

  test_that(paste("every instruction set gives the same under", method), {
    for (vectors in setdiff(cpp_instruction_sets(), "scalar")) {
      probes <- probe_all(vector_hardware(vectors), method)
      expect_agreement("vector code", probes, scalar)
    }
  })

  test_that(paste("OpenCL gives the same as the CPU under", method), {
    skip_without_opencl()
    probes <- probe_all(choose_hardware("opencl"), method)
    expect_agreement(paste("OpenCL,", method), probes, scalar)
  })

  test_that(paste("log_density() is the same on OpenCL under", method), {
    skip_without_opencl()
    model <- crowded_model()
    found <- lapply(c("opencl", "cpu"), function(device) {
      log_density(
        model, start_point(model), device, method,
        samples = 128, seed = 1, cores = 1
      )
    })
    for (field in c("log_lik", "gradient", "se")) {
      expect_figure(
        "OpenCL, log_density()",
        relative_error(found[[1]][[field]], found[[2]][[field]]), 1e-9
      )
    }
  })
}
