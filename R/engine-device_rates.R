# A GPU's speed in double precision: from its properties, or as the user saved
# it. Nothing is timed here, since no clock may decide a draw.

#' A GPU's peak rate, from what its driver says of it
#'
#' @param device List: one of the `devices` of `cpp_devices()`.
#' @return A number of GFLOP/s, or `NA` if its design is not known.
#' @noRd
estimated_gflops <- function(device) {
  # Multiply-adds a cycle in each compute unit, as the makers give them: NVIDIA
  # by compute capability, and AMD by the name that its driver reports.
  nvidia <- c(`60` = 32, `70` = 32, `80` = 32, `90` = 64, `100` = 64)
  amd <- c(gfx908 = 32, gfx90a = 64, gfx942 = 64)
  width <- if (device$capability > 0) {
    # No other card of NVIDIA's has fewer than 2, and few have more.
    max(2, nvidia[as.character(device$capability)], na.rm = TRUE)
  } else {
    amd[sub(":.*", "", device$name)]
  }
  rate <- unname(2 * width * device$units * device$megahertz / 1000)
  if (device$gpu && device$fp64 && isTRUE(rate > 0)) rate else NA_real_
}

saved_rates_file <- function() {
  file.path(tools::R_user_dir("ogive", "config"), "device-rates.rds")
}

#' @return A numeric vector of GFLOP/s, named by `rate_key()`.
#' @noRd
saved_rates <- function() {
  rates <- read_saved(saved_rates_file(), "Or delete that file.")[["gflops"]]
  if (is.numeric(rates)) rates[is.finite(rates) & rates > 0] else numeric()
}

# A rate holds for one kind of device under one driver.
rate_key <- function(device) {
  paste(sub(" #[0-9]+$", "", device$name), device$driver, sep = ", driver ")
}

#' Keep a device's measured rate for `device = "auto"`
#'
#' @param gflops Number.
#' @noRd
save_rate <- function(hardware, gflops) {
  file <- saved_rates_file()
  rates <- replace(saved_rates(), rate_key(hardware), gflops)
  dir.create(dirname(file), showWarnings = FALSE, recursive = TRUE)
  saved <- list(format_version = current_format, gflops = rates)
  if (save_atomically(saved, file)) {
    inform("Saved {hardware$name}'s rate in {.file {file}}.", "ogive_device")
  } else {
    warn(c(
      "The rate could not be saved in {.file {file}}.",
      i = "Set {.envvar R_USER_CONFIG_DIR} to a folder that you can write in."
    ))
  }
}
