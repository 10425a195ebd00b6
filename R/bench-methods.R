#' Print and plot a benchmark
#'
#' `print()` shows the main columns of each run; `as.data.frame()` has them all.
#' `plot()` needs ggplot2. It draws the median seconds of warm-up and sampling
#' against the number of persons, with a panel for each number of items and of
#' categories and a line for each device. Where the CPU's line crosses the
#' GPU's, the faster device changes. The published times are dashed.
#'
#' @param x An `ogive_benchmark` data frame, from [ogive_benchmark()].
#' @param published Logical: whether to draw the published times.
#' @param ... For `print()`, passed to [print.data.frame()].
#' @return `print()` returns `x`, invisibly; `plot()` returns a ggplot.
#' @examplesIf rlang::is_installed("ggplot2")
#' cells <- data.frame(n = c(100, 200), ncat = 5, items_per_factor = 3)
#' plot(ogive_benchmark(cells, "cpu", burnin = 100, sample = 100, cores = 1))
#' @export
plot.ogive_benchmark <- function(x, published = TRUE, ...) {
  check_format(x)
  check_ggplot2()
  if (!has_all_columns(x) || all(is.na(x$seconds))) {
    abort("{.arg x} must have all its columns, and a run that finished.")
  }
  points <- benchmark_points(x, check_flag(published))
  lines <- points[points$line %in% points$line[duplicated(points$line)], ]
  plain <- function(x) prettyNum(x, big.mark = ",", scientific = FALSE)
  ggplot2::ggplot(points, ggplot2::aes(
    .data$n, .data$seconds,
    colour = .data$device, shape = .data$source
  )) +
    ggplot2::geom_line(ggplot2::aes(linetype = .data$source), lines) +
    ggplot2::geom_point(size = 2) +
    ggplot2::facet_grid(ncat ~ items_per_factor, labeller = ggplot2::labeller(
      ncat = function(x) paste(x, "categories"),
      items_per_factor = function(x) paste(x, "items per factor")
    )) +
    ggplot2::scale_x_log10(breaks = unique(points$n), labels = plain) +
    ggplot2::scale_y_log10(n.breaks = 7, labels = plain) +
    ggplot2::scale_shape_manual(
      values = source_styles(16, 17, 1), breaks = benchmark_sources, name = NULL
    ) +
    ggplot2::scale_linetype_manual(
      values = source_styles("solid", "dotted", "dashed"), guide = "none"
    ) +
    ggplot2::labs(
      x = "Persons", y = "Seconds of warm-up and sampling", colour = NULL,
      caption = if (any(points$source == benchmark_sources[3])) {
        "Published: 3 chains of 1,000 + 2,000, on a Xeon 8480+ and an H100"
      }
    ) +
    plot_theme() +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(1.2, "lines"))
}

benchmark_sources <- c("ogive", "blavaan", "blavaan, published")

#' A style for each of the `benchmark_sources`
#'
#' @param ... Three values.
#' @noRd
source_styles <- function(...) stats::setNames(c(...), benchmark_sources)

#' The points that a benchmark's plot shows
#'
#' @inheritParams plot.ogive_benchmark
#' @return A data frame of cells, with `source`, `device`, median `seconds`, and
#'   the `line` that each point lies on.
#' @noRd
benchmark_points <- function(x, published) {
  times <- function(source, device, seconds) {
    data.frame(as.data.frame(x)[cell_columns], source, device, seconds)
  }
  points <- times(x$engine, x$device, x$seconds)
  if (published) {
    points <- rbind(
      points,
      times(benchmark_sources[3], "cpu", x$published_cpu_seconds),
      times(benchmark_sources[3], "gpu", x$published_gpu_seconds)
    )
  }
  points <- stats::aggregate(seconds ~ ., points, stats::median)
  points$source <- factor(points$source, benchmark_sources)
  points$line <- do.call(paste, points[c(cell_columns[-1], "source", "device")])
  points
}

#' Whether a benchmark has kept all its columns
#'
#' @inheritParams plot.ogive_benchmark
#' @noRd
has_all_columns <- function(x) {
  since_format_2 <- c("ess_tail", "transition")
  all(names(benchmark_table(list())) %in% c(names(x), since_format_2))
}

#' @rdname plot.ogive_benchmark
#' @export
print.ogive_benchmark <- function(x, ...) {
  check_format(x)
  if (!has_all_columns(x) || nrow(x) == 0) {
    return(NextMethod())
  }
  done <- x[is.na(x$error), ]
  failed <- x[!is.na(x$error), ]
  writeLines(cli::pluralize(
    "A benchmark of {nrow(x)} run{?s} in {length(unique(cell_label(x)))} ",
    "cell{?s} (persons, categories, items per factor)"
  ))
  if (nrow(done) > 0) {
    writeLines(c(describe_fitters(done), ""))
    print(benchmark_summary(done), row.names = FALSE, ...)
    writeLines(c(
      "", "Seconds are of warm-up and sampling; ESS and R-hat are the worst.",
      if (any(done$warned)) "* The fit gave a warning."
    ))
  }
  if (nrow(failed) > 0) {
    writeLines(c("", "Failed:", sprintf(
      "%s on %s, replication %d: %s", cell_label(failed), fitter_label(failed),
      failed$replication, sub("\n.*", "", failed$error)
    )))
  }
  invisible(x)
}

#' What ran each row: ogive's device, or blavaan
#'
#' @inheritParams plot.ogive_benchmark
#' @noRd
fitter_label <- function(x) ifelse(x$engine == "ogive", x$device, x$engine)

#' A line for each distinct engine and hardware
#'
#' @inheritParams plot.ogive_benchmark
#' @noRd
describe_fitters <- function(x) {
  unique(sprintf(
    "%s: %s (%s), %d thread%s, %d x %d draws", fitter_label(x),
    ifelse(x$type == "cpu", x$processor, x$hardware), x$driver, x$threads,
    ifelse(x$threads == 1, "", "s"), x$n.chains, x$sample
  ))
}

#' The columns that are printed
#'
#' @inheritParams plot.ogive_benchmark
#' @return A data frame of text.
#' @noRd
benchmark_summary <- function(x) {
  figures <- function(x) {
    text <- trimws(formatC(x, digits = 3, format = "fg", big.mark = ","))
    ifelse(is.na(x), "", text)
  }
  published <- ifelse(
    x$type == "cpu", x$published_cpu_seconds, x$published_gpu_seconds
  )
  summary <- data.frame(
    cell = cell_label(x), on = fitter_label(x), rep = x$replication,
    seconds = figures(x$seconds), published = figures(published),
    ESS = figures(round(least_ess(x))), `ESS/s` = figures(x$ess_per_second),
    `R-hat` = sprintf("%.3f%s", x$rhat, ifelse(x$warned, "*", " ")),
    `us/grad` = figures(1e6 * x$gradient_seconds), check.names = FALSE
  )
  if (all(x$replication == 1)) summary$rep <- NULL
  summary
}
