# Printing and plotting the result of ogive_benchmark_device().

#' @export
print.ogive_device_benchmark <- function(x, ...) {
  check_format(x)
  hardware <- attr(x, "hardware")
  if (is.null(hardware) || nrow(x) == 0) {
    return(NextMethod())
  }
  writeLines(c(
    sprintf("Device: %s (driver %s)", hardware$name, hardware$driver),
    paste("Host BLAS:", hardware$blas), ""
  ))
  shown <- data.frame(
    test = x$test, case = x$case, method = x$method,
    time = format(format_duration(x$seconds), justify = "right"),
    rate = format(format_rate(x$rate, x$unit), justify = "right"),
    error = ifelse(is.na(x$error), "", sprintf("%.0e", x$error))
  )
  shown[duplicated(shown[c("test", "case")]), c("test", "case")] <- ""
  print(shown, row.names = FALSE, right = FALSE)
  # The conclusions need every kind of row, which a subset may lack.
  if (all(c("launch", "transfer", "product") %in% x$test)) {
    verdicts <- c(driver_verdict(x), transfer_verdict(x), model_verdict(x))
    writeLines(c("", strwrap(verdicts, exdent = 2)))
  }
  invisible(x)
}

#' @export
plot.ogive_device_benchmark <- function(x, ...) {
  check_format(x)
  check_ggplot2()
  labels <- c(
    host = "host", CLBlast = "device, one CLBlast call",
    ogive = "device, ogive", transfer = "transfers, if needed"
  )
  moved <- x[x$method == "ogive" & !is.na(x$transfer), ]
  moved$method <- rep("transfer", nrow(moved))
  moved$seconds <- moved$transfer
  points <- as.data.frame(rbind(x, moved))
  points$method <- factor(labels[points$method], labels)
  points$test <- factor(points$test, unique(points$test))
  points$case <- factor(points$case, rev(unique(points$case)))
  styles <- function(...) stats::setNames(c(...), labels)
  ggplot2::ggplot(points, ggplot2::aes(
    .data$seconds, .data$case,
    colour = .data$method, shape = .data$method, size = .data$method
  )) +
    ggplot2::geom_point(stroke = 0.9) +
    ggplot2::geom_text(
      ggplot2::aes(label = format_rate(.data$rate, .data$unit)),
      points[points$test %in% c("transfer", "arithmetic"), ],
      hjust = 0, nudge_x = 0.12, size = 3, show.legend = FALSE
    ) +
    ggplot2::facet_grid(test ~ ., scales = "free_y", space = "free_y") +
    ggplot2::scale_x_log10(labels = format_duration, n.breaks = 6) +
    ggplot2::scale_colour_manual(
      NULL,
      values = styles("grey20", "#D55E00", "#0072B2", "grey50")
    ) +
    ggplot2::scale_shape_manual(NULL, values = styles(15, 1, 16, 4)) +
    ggplot2::scale_size_manual(NULL, values = styles(2.5, 4, 2.5, 2.5)) +
    ggplot2::labs(
      x = "Time for one call, without compilation", y = NULL,
      title = attr(x, "hardware")$name
    ) +
    plot_theme() +
    ggplot2::theme(strip.text.y = ggplot2::element_text(angle = 0))
}

#' Whether the driver is right, and how quick it is
#'
#' @param x An `ogive_device_benchmark`.
#' @noRd
driver_verdict <- function(x) {
  checked <- x[!is.na(x$transfer), ]
  wrong <- unique(checked$case[is.na(checked$error) | checked$error > 1e-10])
  launch <- x$seconds[x$test == "launch"][1]
  paste0(
    "Driver: ",
    if (length(wrong) > 0) {
      paste0(
        "WRONG RESULTS for ", toString(wrong), ". Update the driver and ",
        "CLBlast, and until then use device = \"cpu\". "
      )
    } else {
      "every result matches the host's. "
    },
    "A launch takes ", format_duration(launch), ", which allows at most ",
    three_digits(1 / launch), " calls a second. Compiling took ",
    format_duration(sum(x$compilation, na.rm = TRUE)),
    ", and is not in the times."
  )
}

#' How the transfers compare with the work that they would serve
#'
#' @inheritParams driver_verdict
#' @noRd
transfer_verdict <- function(x) {
  ours <- x[x$method == "ogive" & !is.na(x$transfer), ]
  sprintf(
    paste(
      "Transfers: moving the operands and the result would take longer than",
      "the computation in %d of %d cases. A fit keeps its data on the device,",
      "and moves only parameters and sums."
    ),
    sum(ours$transfer > ours$seconds), nrow(ours)
  )
}

#' Whether the device beats the host, and so whether the model is to blame
#'
#' @inheritParams driver_verdict
#' @noRd
model_verdict <- function(x) {
  ours <- x[x$method == "ogive" & !is.na(x$transfer), ]
  host <- x[x$method == "host", ]
  gain <- host$seconds[match(ours$case, host$case)] / ours$seconds
  gain <- gain[!is.na(gain)]
  if (length(gain) == 0) {
    return(character())
  }
  paste0(
    "Model: the device runs at ", three_digits(min(gain)), " to ",
    three_digits(max(gain)), " times the speed of the host's BLAS. ",
    if (stats::median(gain) > 1) {
      paste(
        "If a fit is slow all the same, either its data are too small to repay",
        "the launches or its posterior needs many steps; see timings(fit)."
      )
    } else {
      "It is mostly the slower, so suspect the device before the model."
    }
  )
}

# Seconds, in the unit that suits them.
format_duration <- function(seconds) {
  unit <- 1 + findInterval(signif(seconds, 3), c(1e-3, 1))
  paste(three_digits(seconds * c(1e6, 1e3, 1)[unit]), c("us", "ms", "s")[unit])
}

#' Rates with their units
#'
#' @param rate Numeric vector; `NA` gives an empty string.
#' @noRd
format_rate <- function(rate, unit) {
  ifelse(is.na(rate), "", paste(three_digits(rate), unit))
}
