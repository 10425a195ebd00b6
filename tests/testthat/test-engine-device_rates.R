test_that("estimated rates are those that the makers publish", {
  rate <- function(name, capability, units, megahertz, gpu = TRUE) {
    estimated_gflops(c(mget(names(formals())), fp64 = TRUE))
  }
  found <- c(
    rate("H100 SXM", 90, 132, 1980), rate("A100", 80, 108, 1410),
    rate("RTX 4090", 89, 128, 2520), rate("gfx90a:xnack-", 0, 104, 1700)
  )
  expect_equal(found / c(33500, 9700, 1290, 22600), rep(1, 4), tolerance = 0.01)
  expect_identical(rate("gfx1100", 0, 48, 2500), NA_real_)
  expect_identical(rate("H100 SXM", 90, 132, 0), NA_real_)
})

test_that("a saved rate holds for one kind of card under one driver", {
  withr::local_envvar(R_USER_CONFIG_DIR = withr::local_tempdir())
  card <- function(name, driver) list(name = name, driver = driver)
  expect_length(saved_rates(), 0)
  expect_message(save_rate(card("a #1", "1"), 10), "Saved")
  expect_message(save_rate(card("a", "2"), 20), "Saved")
  expect_message(save_rate(card("a", "2"), 30), "Saved")
  keys <- c(rate_key(card("a", 1:3)), rate_key(card("b", 1)))
  expect_equal(unname(saved_rates()[keys]), c(10, 30, NA, NA))
  writeLines("damaged", saved_rates_file())
  expect_length(saved_rates(), 0)
})

test_that("a rate that cannot be saved is a warning", {
  withr::local_envvar(R_USER_CONFIG_DIR = withr::local_tempfile(lines = "file"))
  expect_warning(
    save_rate(list(name = "a", driver = "1"), 10), "R_USER_CONFIG_DIR"
  )
})
