# Data as people have them give the result of clean data, or name their fault.
# test-data-responses.R and test-data-codes.R have the empty categories,
# constant items, stray codes, words and misspelt names.

items <- c("x1", "x2", "x3")
syntax <- "f =~ x1 + x2 + x3 + y; f ~ u"
clean <- survey_data(30)[c(items, "y", "u", "group")]
clean[items] <- lapply(clean[items], function(x) (x + 1L) %/% 2L)
clean[c("y", "u")] <- round(clean[c("y", "u")], 2)
clean$x2[3] <- clean$y[5] <- NA

build <- function(data, model = syntax) {
  ogive_model(model, data, items, group = "group")
}

reference <- build(clean)

# Fitting reads these parts alone, and new rows must come out the same.
expect_as_clean <- function(data) {
  parts <- c("table", "variables", "responses", "group")
  testthat::expect_identical(build(data)[parts], reference[parts])
  testthat::expect_identical(
    with_newdata(reference, data)[parts], reference[parts]
  )
}

with_column <- function(name, x) {
  clean[[name]] <- x
  clean
}

csv_lines <- function(sep = ",", dec = ".", na = "", header = names(clean)) {
  cells <- lapply(clean, function(x) replace(sub("\\.", dec, x), is.na(x), na))
  c(paste(header, collapse = sep), do.call(paste, c(cells, sep = sep)))
}

tiny_fit <- function(model, data, ...) {
  short_fit(model, data, ..., chains = 1, burnin = 20, max_treedepth = 3)
}

test_that("any coding gives the same draws, scores, answers and plots", {
  fit <- function(data) tiny_fit("f =~ x1 + x2 + x3", data, TRUE)
  plain <- transform(clean[items], x3 = pmin(x3, 2))
  expected <- fit(plain)
  words <- c("never", "often", "always")
  codings <- list(
    as.matrix(plain - 1),
    transform(plain, x1 = c(1, 5, 11)[x1], x3 = x3 == 2),
    transform(
      plain,
      x1 = ordered(words[x1], words), x3 = factor(c("no", "yes")[x3])
    )
  )
  score <- function(fit, rows) {
    predict(fit, rows[1:3, ], seed = 1, device = "cpu", cores = 1)
  }
  for (data in codings) {
    coded <- fit(data)
    expect_identical(coded$draws, expected$draws)
    expect_identical(score(coded, data), score(expected, plain))
  }
  expect_equal(decode_rows(coded$model)$x1, data$x1)
  skip_if_not_installed("ggplot2")
  curves <- plot(coded, "curves")$data
  shown <- unlist(lapply(Filter(Negate(is.numeric), curves), paste))
  expect_true(all(words %in% shown))
})

test_that("column order changes no draw of mixed items", {
  data <- transform(clean, x3 = pmin(x3, 2))
  expect_identical(
    tiny_fit(syntax, rev(data), items)$draws,
    tiny_fit(syntax, data, items)$draws
  )
})

test_that("every observed cell counts, whatever the pattern of missing ones", {
  # Without a factor, an answer's likelihood is its category's probability.
  patterns <- list(
    scattered = cbind(1:30, 1:3), one_pattern = cbind(1:20, 1),
    empty_rows = cbind(rep(c(1, 60), 3), rep(1:3, each = 2)),
    one_group = cbind(41:54, 2:3)
  )
  for (cells in patterns) {
    data <- clean[c(items, "group")]
    data[items][cells] <- NA
    model <- ogive_model(
      "x1 ~~ 1*x1; x2 ~~ 1*x2; x3 ~~ 1*x3", data, TRUE, group = "group"
    )
    par <- start_of(model)[model$table$parameter > 0]
    par[] <- ifelse(grepl("t1", names(par)), -0.5, 1)
    probability <- diff(stats::pnorm(c(-Inf, -0.5, 1, Inf)))
    expect_equal(
      log_density(model, par, "cpu", seed = 1, cores = 1)$log_lik,
      sum(log(probability[unlist(data[items])]), na.rm = TRUE)
    )
  }
})

test_that("empty rows change no draw, keep their place and stay out of LOO", {
  rows <- c(1:30, NA, 31:60, NA, NA)
  padded <- clean[rows, ]
  fit <- tiny_fit(syntax, padded, items, group = "group")
  expected <- tiny_fit(syntax, clean, items, group = "group")
  expect_identical(fit$draws, expected$draws)
  expect_equal(standardized(fit), standardized(expected))
  scores <- predict(fit, seed = 1, device = "cpu", cores = 1)
  expect_equal(nrow(scores), 63)
  expect_true(all(is.finite(scores)))
  expect_gt(cor(
    scores[!is.na(rows), ],
    predict(expected, seed = 1, device = "cpu", cores = 1)
  ), 0.99)
  criterion <- suppressWarnings(loo::loo(fit, device = "cpu", cores = 1))
  expect_equal(nrow(criterion$pointwise), 60)
  expect_true(all(is.na(stored_data(fit$model)[is.na(rows), ])))
  expect_identical(
    with_newdata(fit$model, padded)$responses, fit$model$responses
  )
})

test_that("1,300 answers a person do not underflow", {
  model <- paste("f =~", paste0("x", 1:1300, collapse = " + "))
  data <- as.data.frame(outer(1:4, 1:1300, function(i, j) (i + j %/% 3) %% 2))
  names(data) <- paste0("x", 1:1300)
  model <- ogive_model(model, data, TRUE, std.lv = TRUE)
  par <- start_of(model)[model$table$parameter > 0]
  par[] <- ifelse(grepl("=~", names(par)), 0.5, 0)
  grid <- seq(-1, 1, 0.001)
  exact <- vapply(rowSums(data), function(high) {
    terms <- stats::dnorm(grid, log = TRUE) +
      high * stats::pnorm(grid / 2, log.p = TRUE) +
      (1300 - high) * stats::pnorm(-grid / 2, log.p = TRUE)
    max(terms) + log(0.001 * sum(exp(terms - max(terms))))
  }, 0)
  expect_true(all(exp(exact) == 0))
  density <- log_density(model, par, "cpu", seed = 1, cores = 1)
  expect_lt(abs(density$log_lik - sum(exact)), 4 * density$se + 0.01)
  expect_true(all(is.finite(density$gradient)))
})

test_that("CSV files are read with either decimal mark and any missing mark", {
  for (na in c("", "NA", ".", " ", "#N/A", " NA ")) {
    expect_as_clean(utils::read.csv(text_file(csv_lines(na = na))))
    expect_as_clean(utils::read.csv2(text_file(csv_lines(";", ",", na))))
  }
  expect_as_clean(utils::read.csv(text_file(csv_lines(";", ",")), sep = ";"))
  expect_as_clean(utils::read.csv2(text_file(csv_lines(";", "."))))
  spaced <- text_file(csv_lines(" , "))
  expect_as_clean(utils::read.csv(spaced))
  expect_as_clean(utils::read.csv(spaced, colClasses = "character"))
})

test_that("stringsAsFactors changes no item, and a quantity is named", {
  path <- text_file(csv_lines(na = "."))
  data <- utils::read.csv(path, stringsAsFactors = TRUE)
  expect_refusal(build(data), "\"y\" is a factor.*\n.*as.numeric")
  data$y <- clean$y
  expect_as_clean(data)
})

test_that("the wrong separator or header row is named as the cause", {
  misread <- list(
    "wrong separator" = utils::read.csv(text_file(csv_lines(";"))),
    "wrong separator" = utils::read.csv2(text_file(csv_lines())),
    "wrong separator" = utils::read.csv(text_file(csv_lines("\t"))),
    "wrong separator" = utils::read.csv(
      text_file(c("x1;x2;x3;y;u;group", "1;2;3;0,5;1;north", "2;2;1;1,5;2;x")),
      row.names = NULL
    ),
    "header" = utils::read.csv(text_file(csv_lines()), header = FALSE),
    "skip" = utils::read.csv(text_file(c("My survey,,,,,", csv_lines())))
  )
  for (i in seq_along(misread)) {
    expect_refusal(build(misread[[i]]), names(misread)[i])
    expect_refusal(persons_to_score(reference, misread[[i]]), names(misread)[i])
  }
})

test_that("byte-order marks and blanks in headers do not hide a column", {
  header <- c("\ufeffx1", "\" x2\"", "\"x3 \"", "y\u00a0", "u", "group")
  path <- text_file(csv_lines(header = header))
  read <- function(...) utils::read.csv(path, encoding = "UTF-8", ...)
  expect_silent(expect_as_clean(read(check.names = FALSE)))
  first <- c("\ufeffx1", "X.U.FEFF.x1", "X...x1", "\u00ef..x1")
  for (name in first) {
    data <- stats::setNames(clean, c(name, "X.x2", "x3.", "y", "u", "group"))
    expect_message(build(data), "X.x2 is read as x2")
    suppressMessages(expect_as_clean(data))
  }
  by_header <- suppressMessages(
    ogive_model(syntax, data, names(data)[1:3], group = "group")
  )
  expect_identical(by_header$table, reference$table)
  expect_refusal(build(cbind(data, x2. = 1)), "\"x2\" is not a column")
})

test_that("repeated headers are named, however the reader renamed them", {
  twice <- cbind(clean, x1 = 1)
  expect_refusal(build(twice), "several columns called \"x1\"")
  names(twice)[7] <- "x1 "
  expect_refusal(build(twice), "several columns called \"x1\"")
  names(twice)[7] <- "x1.1"
  expect_message(build(twice), class = "ogive_repeated_header")
  names(twice)[c(1, 7)] <- c("x1...1", "x1...7")
  expect_refusal(build(twice), "Several columns had that header")
  expect_as_clean(cbind(clean, note = 1, note = 2))
})

test_that("names in any encoding work if it is declared, and else are named", {
  skip_if_not(l10n_info()[["UTF-8"]])
  header <- replace(names(clean), 4, "gr\u00f6\u00dfe")
  model <- sub("y", header[4], syntax)
  latin1 <- text_file(csv_lines(header = header), "latin1")
  utf8 <- text_file(csv_lines(header = header))
  read <- function(...) utils::read.csv(..., check.names = FALSE)
  for (data in list(
    read(utf8), read(latin1, encoding = "latin1"),
    read(latin1, fileEncoding = "latin1")
  )) {
    expect_equal(build(data, model)$table$value, reference$table$value)
  }
  for (data in list(
    read(latin1), read(latin1, encoding = "UTF-8"),
    read(utf8, fileEncoding = "latin1")
  )) {
    expect_refusal(build(data, model), "real encoding")
    expect_s3_class(build(data, "f =~ x1 + x2 + x3"), "ogive_model")
  }
  group <- c("nord", "s\xfcd")[reference$group]
  Encoding(group) <- "latin1"
  expect_equal(build(with_column("group", group))$groups, c("nord", "s\u00fcd"))
  Encoding(group) <- "UTF-8"
  expect_refusal(build(with_column("group", group)), "group.*encoding")
})

test_that("a spreadsheet's text, lists and empty rows are read", {
  skip_if_not_installed("tibble")
  text <- lapply(clean, paste0, "\u00a0")
  text$u <- sub("-", "\u2212", text$u)
  expect_as_clean(tibble::as_tibble(text))
  expect_as_clean(tibble::as_tibble(lapply(clean, as.list)))
  padded <- build(utils::read.csv(text_file(c(csv_lines(), ",,,,,", ",,,,,"))))
  expect_identical(padded$table, reference$table)
  expect_identical(padded$empty_rows, 61:62)

  skip_if_not_installed("readxl")
  path <- readxl::readxl_example("datasets.xlsx")
  cars <- function(data) {
    ogive_model("f =~ cyl + gear + mpg; f ~ wt", data, c("cyl", "gear"))$table
  }
  for (type in c("guess", "text", "list")) {
    sheet <- readxl::read_excel(path, "mtcars", col_types = type)
    expect_equal(cars(sheet), cars(datasets::mtcars))
  }
  titled <- suppressMessages(
    readxl::read_excel(readxl::readxl_example("deaths.xlsx"))
  )
  expect_refusal(ogive_model("Age ~ 1", titled), "skip")
})

test_that("SPSS and Stata files are read with their missing values", {
  skip_if_not_installed("haven")
  path <- withr::local_tempfile()
  ends <- c(never = 1, always = 3)
  spss <- stata <- clean
  spss$x1 <- stata$x1 <- haven::labelled(as.double(clean$x1), ends)
  spss$x2 <- haven::labelled_spss(
    replace(clean$x2, 3, 99), c(ends, refused = 99), na_values = 99
  )
  spss$y <- haven::labelled_spss(
    replace(clean$y, 5, -999), na_range = c(-Inf, -900)
  )
  haven::write_sav(spss, path)
  expect_as_clean(haven::read_sav(path))
  expect_as_clean(haven::read_sav(path, user_na = TRUE))
  refused <- haven::tagged_na("r")
  stata$x2 <- haven::labelled(
    replace(clean$x2, 3, refused), c(ends, refused = refused)
  )
  haven::write_dta(stata, path)
  expect_as_clean(haven::read_dta(path))
})

test_that("numbers are read from one-column matrices, integer64 and NaN", {
  expect_as_clean(with_column("y", cbind(score = clean$y)))
  expect_as_clean(with_column("y", I(replace(as.list(clean$y), 5, list(NULL)))))
  expect_as_clean(with_column("x2", replace(clean$x2, 3, NaN)))
  skip_if_not_installed("bit64")
  expect_as_clean(with_column("x2", bit64::as.integer64(clean$x2)))
})

test_that("a column that cannot be read is named, in new rows too", {
  text <- as.character(clean$y)
  faults <- list(
    "Date" = as.Date("2020-01-01") + 1:60,
    "difftime" = as.difftime(1:60, units = "mins"),
    "matrix" = cbind(clean$y, 1),
    "row 2 is not one" = replace(as.list(clean$y), 2, list(1:2)),
    "infinite" = replace(clean$y, 1, Inf),
    "infinite" = replace(text, 1, "-Inf"),
    "\"refused\" \\(first in row 7" = replace(text, 7, "refused"),
    "\"1.234,5\"" = replace(text, 7, "1.234,5"),
    "decimals or thousands" = replace(text, 7, "1,5"),
    "decimals or thousands" = c("950", "1,200", "12,500")[clean$x1]
  )
  for (i in seq_along(faults)) {
    data <- with_column("y", faults[[i]])
    pattern <- paste0("\"y\".*", names(faults)[i])
    expect_refusal(build(data), pattern)
    expect_refusal(with_newdata(reference, data), pattern)
  }
})

test_that("groups ignore blanks, keep their digits and warn of case", {
  groups <- function(x) build(with_column("group", x))$groups
  expect_equal(groups(paste0(clean$group, c("", " "))), c("north", "south"))
  expect_equal(groups(c("01", "1.0")[reference$group]), c("01", "1.0"))
  expect_equal(groups(1e5 * reference$group), c("100000", "200000"))
  expect_warning(
    groups(c("north", "North")[reference$group]),
    class = "ogive_alike_groups"
  )
  expect_refusal(groups(replace(clean$group, 9, ".")), "missing in 1 row: 9")
})

test_that("syntax and priors pasted from a word processor are understood", {
  typed <- "f =~ x1 + prior('normal(-1, 2)')*x2 + -0.5*x3 + 2*y
            f ~ prior('normal(0,1)')*u"
  pasted <- paste0(
    "\ufefff\u00a0=\u223c x1\u2009+ prior(\u2018normal(\u22121,\u00a02)\u2019)",
    "\u2217x2 \uff0b \u20130.5*x\u00ad3 + 2\u00d7y\u200b",
    c("\r\n", "\v", "\u2028"), "f \uff5e prior(\u201cnormal(0,1)\u201d)*u"
  )
  for (model in pasted) {
    expect_identical(build(clean, model)$table, build(clean, typed)$table)
  }
  expect_identical(
    ogive_priors(nu = " normal(\u22121,\u00a02)"),
    ogive_priors(nu = "normal(-1, 2)")
  )
  table <- reference$table
  expect_equal(table$name[find_rows("f =\u02dc x2", table)], "f=~x2")
})
