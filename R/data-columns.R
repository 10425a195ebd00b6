# Finding a model's variables among the columns of the user's data.

#' Check that data are a table with rows
#'
#' @param data What the user gave.
#' @noRd
check_data_frame <- function(data, arg = "data") {
  if (missing(data)) data <- NULL
  if (is.matrix(data) && !is.null(colnames(data))) {
    data <- as.data.frame(unclass(data))
  }
  if (is_survey_object(data) && arg == "data") {
    abort("Give a design of the survey package as {.arg design}.")
  }
  if (!is.data.frame(data)) {
    abort("{.arg {arg}} must be a data frame, or a matrix with column names.")
  }
  if (nrow(data) == 0) {
    abort("{.arg {arg}} has no rows.")
  }
  data
}

#' Take named columns from the data, with their missing values as `NA`
#'
#' @param arg String: the data's argument.
#' @return A named list of vectors from `plain_column()`.
#' @noRd
pull_columns <- function(data, names, arg = "data") {
  places <- find_columns(data, names)
  absent <- names[is.na(places)]
  if (length(absent) > 0) {
    abort(c(
      "{.val {absent[1]}} is not a column of {.arg {arg}}.",
      explain_absence(absent[1], data),
      i = if (length(absent) > 1) "Also absent: {first_few(absent[-1])}."
    ))
  }
  headers <- column_headers(data)
  repeated <- names[headers[places] %in% headers[duplicated(headers)]]
  if (length(repeated) > 0) {
    abort("{.arg {arg}} has several columns called {.val {repeated[1]}};
           rename all but one.")
  }
  announce_headers(names, headers[places], headers[-places])
  columns <- stats::setNames(as.list(data)[places], names)
  Map(plain_column, columns, names, nrow(data))
}

#' The data's column names as plain text
#'
#' @return A character vector; `""` for a name that is missing or not text.
#' @noRd
column_headers <- function(data) {
  headers <- enc2utf8(rlang::names2(data))
  plain_text(replace(headers, !is_utf8(headers), ""), "data")
}

#' Where the data hold each variable
#'
#' `read.csv()` turns the blanks around a header into an `X` and dots, and a
#' byte-order mark into one of three prefixes, by locale. Such a column counts
#' if it is the only one, and none has the name itself.
#'
#' @return An integer vector, `NA` where there is no such column.
#' @noRd
find_columns <- function(data, names) {
  headers <- column_headers(data)
  debris <- "^(X\\.U\\.FEFF\\.|\u00ef\\.\\.|\u00ef\u00bb\u00bf|X\\.+)|\\.+$"
  bare <- gsub(debris, "", headers, perl = TRUE)
  bare[headers %in% names] <- NA
  bare[bare %in% bare[duplicated(bare)]] <- NA
  (match(names, c(headers, bare)) - 1L) %% length(headers) + 1L
}

#' Say which columns were taken, where that is not plain from their names
#'
#' @param names Character vector: the variables.
#' @param taken,others Character vectors: the headers of their columns, and the
#'   data's other headers.
#' @noRd
announce_headers <- function(names, taken, others) {
  altered <- names != taken
  if (any(altered)) {
    inform(class = "ogive_altered_header", "Some headers had stray characters:
      {first_few(paste(taken, 'is read as', names)[altered])}.")
  }
  twins <- intersect(paste0(names, ".1"), others)
  if (length(twins) > 0) {
    inform(class = "ogive_repeated_header", c(
      "The model leaves out {first_few(twins)}.",
      i = "That is what {.fn read.csv} calls the second column with a header;
           check that the first is the one you mean."
    ))
  }
}

#' The likeliest reason why the data lack a variable
#'
#' @return Bullets for [abort()].
#' @noRd
explain_absence <- function(name, data) {
  headers <- column_headers(data)
  pieces <- function(x) paste0(".", gsub("[;,\t]", ".", x), ".")
  top <- unlist(lapply(Filter(is.atomic, as.list(data)), function(x) {
    as.character(x[seq_len(min(5, length(x)))])
  }))
  garbled <- grepl("[^ -~]", name, perl = TRUE) &&
    any(grepl("^$|<[0-9a-f]{2}>|[\u00c3\u00c2\ufffd]", headers, perl = TRUE))
  cause <- if (sum(headers != "row.names") == 1 &&
    any(grepl(pieces(name), pieces(headers), fixed = TRUE))) {
    "All headers are in one column, so the file was read with the wrong
     separator: {.fn read.csv} takes commas, {.fn read.csv2} semicolons and
     {.fn read.delim} tabs."
  } else if (name %in% sub("\\.\\.\\.\\d+$", "", headers)) {
    "Several columns had that header, and were numbered when the file was read;
     rename the one you mean."
  } else if (name %in% top) {
    "The name stands in one of the first rows; read the file with that row as
     its header (see {.arg header} and {.arg skip})."
  } else if (garbled) {
    "Some headers look garbled; read the file again with its real encoding, as
     in {.code fileEncoding = \"latin1\"} or {.code \"UTF-8\"}."
  }
  c(i = cause, suggest(name, setdiff(headers, "")))
}
