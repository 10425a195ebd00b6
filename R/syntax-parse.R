# lavaan's syntax, read into terms, modifiers, constraints and definitions.
#
# lavaan's own parsers evaluate modifiers as R code, and its releases differ in
# what they accept, so the text is read here and never evaluated.

comparisons <- c("==", "<", ">", "<=", ">=")
syntax_operators <- c(
  "=~", "~~", "~", "|", ":=", "<~", "~*~", "|~", "~sd~", comparisons
)

#' Read model syntax
#'
#' @param model Character vector: lavaan syntax.
#' @return A list: `terms` (data frame of `lhs`, `op` and `rhs`, in syntax
#'   order, a repeated term once per mention), each term's `block` and the
#'   `blocks`' labels (see `split_blocks()`), `modifiers` (see
#'   `modifier_table()`), `latent` (names), `efa` (see `exploratory_factors()`),
#'   `constraints` (data frame of `lhs`,
#'   `op` and `rhs` text) and `defined` (data frame of `name` and `expression`).
#'   With two levels it has more; see `separate_levels()`.
#' @noRd
parse_syntax <- function(model) {
  statements <- split_statements(tokenize(model))
  check_limit("terms", length(statements))
  blocks <- split_blocks(statements)
  statements <- lapply(blocks$statements, split_at_operator)
  operator <- sub("^([<>])=$", "\\1", vapply(statements, `[[`, "", "op"))
  side_text <- function(rows, side) {
    vapply(statements[rows], function(s) join_tokens(s[[side]]), "")
  }
  defines <- operator == ":="
  constrains <- operator %in% comparisons
  check_limit("definitions", sum(defines))
  formulas <- statements[!defines & !constrains]
  sides <- unlist(lapply(formulas, `[`, c("lhs", "rhs")), use.names = FALSE)
  check_limit("modifiers", sum(sides %in% c("*", "?", ",")))
  check_limit("terms", sum(vapply(formulas, count_terms, 0)))
  terms <- lapply(formulas, read_formula)
  statement <- rep(which(!defines & !constrains), lengths(terms))
  terms <- unlist(terms, recursive = FALSE)
  if (length(terms) == 0) {
    abort(c(
      "{.arg model} holds no formula.",
      i = "Write one such as {.code f =~ x1 + x2 + x3}."
    ))
  }
  field <- function(name) vapply(terms, `[[`, "", name)
  latent <- unique(field("lhs")[field("op") == "=~"])
  statement <- statement[field("op") != "=~" | field("rhs") != "0"]
  terms <- terms[field("op") != "=~" | field("rhs") != "0"]
  efa <- exploratory_factors(terms)
  pairs <- block_covariances(efa)
  terms <- c(terms, pairs)
  block <- c(blocks$block[statement], integer(length(pairs)))
  syntax <- list(
    efa = efa,
    terms = data.frame(
      lhs = field("lhs"), op = field("op"), rhs = field("rhs")
    ),
    block = block, blocks = blocks$labels,
    modifiers = modifier_table(lapply(terms, `[[`, "modifiers")),
    latent = latent,
    constraints = data.frame(
      lhs = side_text(constrains, "lhs"), op = operator[constrains],
      rhs = side_text(constrains, "rhs")
    ),
    defined = data.frame(
      name = side_text(defines, "lhs"), expression = side_text(defines, "rhs")
    )
  )
  check_products(syntax, !is.null(blocks[["level"]]))
  if (is.null(blocks[["level"]])) {
    # There must be none.
    read_random_slopes(syntax)
    return(syntax)
  }
  separate_levels(c(syntax, list(level = blocks$level[statement])))
}

#' Cut syntax into tokens, without comments and blanks
#'
#' @param model Character vector: lavaan syntax.
#' @return A character vector; the end of a line is `";"`.
#' @noRd
tokenize <- function(model) {
  if (!is.character(model) || anyNA(model)) {
    abort("{.arg model} must be text in lavaan's model syntax, a parameter table
           or a fit of lavaan's.")
  }
  check_limit("syntax", sum(nchar(model, "bytes") + 1) - 1)
  text <- paste(plain_symbols(plain_text(model, "model")), collapse = "\n")
  # Matching bytes keeps the time linear; `is_name()` checks the words later.
  word <- "[A-Za-z.\\x80-\\xff][A-Za-z0-9._\\x80-\\xff]*+"
  pattern <- paste(
    "\"[^\"\n]*\"", "'[^'\n]*'", "[#!][^\n]*",
    "(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?", word,
    "~\\*~|~sd~|[=~] *~|[<|]~|[:=<>]=", "\n", "\\S",
    sep = "|"
  )
  found <- gregexpr(pattern, text, perl = TRUE, useBytes = TRUE)
  tokens <- regmatches(text, found)[[1]]
  Encoding(tokens) <- "UTF-8"
  tokens <- sub("^([=~]) +~$", "\\1~", tokens[!grepl("^[#!]", tokens)])
  check_limit("word", max(0, nchar(tokens, "bytes")))
  replace(tokens, tokens == "\n", ";")
}

#' Join lines that continue each other into statements
#'
#' @return A list of character vectors.
#' @noRd
split_statements <- function(tokens) {
  is_break <- tokens == ";"
  lines <- unname(split(tokens[!is_break], cumsum(is_break)[!is_break]))
  joiners <- c(syntax_operators, "+", "-", "*", "/", "^", "?", ",")
  first <- vapply(lines, `[`, "", 1L)
  last <- vapply(lines, function(line) line[length(line)], "")
  follows_open_line <- c(FALSE, last %in% c(joiners, "("))[seq_along(lines)]
  # A constraint may start with a minus.
  compares <- vapply(lines, function(line) any(line %in% comparisons), TRUE)
  continues <- follows_open_line |
    (first %in% c(joiners, ")") & !(first == "-" & compares))
  unname(lapply(split(lines, cumsum(!continues)), unlist))
}

#' Split a statement at its operator, refusing those that are not supported
#'
#' @param tokens Character vector: one statement.
#' @return A list: tokens `lhs` and `rhs`, and strings `op` and `text`.
#' @noRd
split_at_operator <- function(tokens) {
  text <- quote_tokens(tokens)
  at <- which(tokens %in% syntax_operators)
  if (length(at) != 1 || at == 1 || at == length(tokens)) {
    abort(c(
      "Cannot read {.code {text}} in the model.",
      i = "A statement has two sides and one operator between them: `=~`, `~`,
           `~~`, `|`, `~*~`, `==`, `<`, `>` or `:=`."
    ))
  }
  refuse_operator(tokens[at], text)
  check_limit("nesting", max(depths(tokens)))
  if (tokens[at] %in% c(":=", comparisons)) {
    check_limit("expression", max(at - 1, length(tokens) - at))
  }
  list(
    lhs = tokens[seq_len(at - 1)], op = tokens[at], rhs = tokens[-seq_len(at)],
    text = text
  )
}

#' Stop at an operator of lavaan's that has no meaning here
#'
#' @param op String: the operator.
#' @param text String: the statement.
#' @noRd
refuse_operator <- function(op, text) {
  remedy <- switch(op,
    "<~" = "Composites cannot be fitted; regress a factor on its causes.",
    "|~" = "Instruments are not needed; remove the statement."
  )
  if (!is.null(remedy)) {
    abort(c("{.code {op}} is not supported, in {.code {text}}.", i = remedy))
  }
}

#' How many terms a formula expands to
#'
#' @param statement List from `split_at_operator()`.
#' @noRd
count_terms <- function(statement) {
  summands <- function(tokens) 1 + sum(tokens == "+" & depths(tokens) == 0)
  summands(statement$lhs) * summands(statement$rhs)
}

# How many brackets are open after each token.
depths <- function(tokens) cumsum((tokens == "(") - (tokens == ")"))

#' Expand a formula into one term for each pair of its two sides
#'
#' @param statement List from `split_at_operator()`.
#' @return A list of terms, each a list of `lhs`, `op`, `rhs` and `modifiers`.
#' @noRd
read_formula <- function(statement) {
  read_side <- function(tokens) {
    # A line that ends in `+` is often followed by one that starts so.
    spare <- tokens == "+" & c("+", tokens[-length(tokens)]) == "+"
    summands <- split_outside_brackets(tokens[!spare], "+")
    lapply(summands, read_operand, statement$text)
  }
  right <- read_side(statement$rhs)
  terms <- lapply(read_side(statement$lhs), function(left) {
    efa <- efa_label(left, right, statement)
    if (length(left$modifiers) > length(efa) || !is_variable(left$name)) {
      abort(c(
        "The left of {.code {statement$text}} must hold variable names alone.",
        i = "Modifiers and numbers go on the right."
      ))
    }
    terms <- lapply(right, make_term, lhs = left$name, statement = statement)
    lapply(terms, c, efa = efa)
  })
  unlist(terms, recursive = FALSE)
}

#' Read `modifier * modifier * name`
#'
#' @param tokens Character vector: one summand.
#' @param text String: the statement, for messages.
#' @return A list: the string `name` and the list `modifiers`.
#' @noRd
read_operand <- function(tokens, text) {
  question <- match("?", tokens, nomatch = 0L)
  if (question > 1) {
    before <- seq_len(question - 1)
    tokens <- c("start", "(", tokens[before], ")", "*", tokens[-(1:question)])
  }
  parts <- split_outside_brackets(tokens, "*")
  name <- parts[[length(parts)]]
  if (any(lengths(parts) == 0)) {
    abort(c(
      "Cannot read {.code {text}} in the model.",
      i = "Each {.code +} and {.code *} needs something on both its sides."
    ))
  }
  if (":" %in% name) name <- join_product(name)
  if (length(name) != 1 || !(is_variable(name) || name %in% c("0", "1"))) {
    abort(c(
      "Cannot read {.code {text}} in the model.",
      i = "Expected a variable's name, found {.val {quote_tokens(name)}}. Join
           terms with {.code +} and attach modifiers with {.code *}."
    ))
  }
  modifiers <- lapply(parts[-length(parts)], function(part) {
    check_limit("expression", length(part))
    read_modifier(parse_expression(join_tokens(part)))
  })
  list(name = name, modifiers = modifiers)
}

# The tokens of `x:z` as one name, if they are such a product.
join_product <- function(tokens) {
  colons <- seq_along(tokens) %% 2 == 0
  if (all((tokens == ":") == colons)) paste(tokens, collapse = "") else tokens
}

#' Make one term, reading `~ 1` as an intercept and `~ 0` as one fixed at zero
#'
#' @param right List from `read_operand()`.
#' @param lhs String: the variable on the left.
#' @param statement List from `split_at_operator()`.
#' @return A list of `lhs`, `op`, `rhs` and `modifiers`.
#' @noRd
make_term <- function(right, lhs, statement) {
  op <- statement$op
  rhs <- right$name
  if (op == "~" && !is_variable(rhs)) {
    zero <- if (rhs == "0") list(read_modifier(0))
    modifiers <- c(right$modifiers, zero)
    return(list(lhs = lhs, op = "~1", rhs = "", modifiers = modifiers))
  }
  valid <- switch(op,
    "|" = grepl("^([st][1-9][0-9]?|guess|upper)$", rhs),
    "~sd~" = is_variable(rhs) && rhs != lhs,
    "~~" = is_variable(rhs),
    "~*~" = rhs == lhs,
    rhs != lhs && rhs != "1"
  )
  if (!valid) {
    abort(c(
      "{.code {lhs} {op} {rhs}} is not a parameter.",
      i = switch(op,
        "|" = paste(
          "Thresholds are called t1, t2 and so on. Some item types have guess",
          "and upper, or s1, s2 and so on."
        ),
        "~*~" = "A scale factor has its item on both sides.",
        "Name another variable on the right."
      )
    ))
  }
  list(lhs = lhs, op = op, rhs = rhs, modifiers = right$modifiers)
}

#' Split tokens at a separator, except inside brackets
#'
#' @return A list of character vectors, empty ones included.
#' @noRd
split_outside_brackets <- function(tokens, separator) {
  is_cut <- tokens == separator & depths(tokens) == 0
  if (!any(is_cut)) {
    return(list(tokens))
  }
  piece <- factor(cumsum(is_cut), levels = 0:sum(is_cut))
  unname(split(tokens[!is_cut], piece[!is_cut]))
}

join_tokens <- function(tokens) {
  following <- c(tokens[-1], ")")[seq_along(tokens)]
  tight <- tokens == "(" | following %in% c(")", ",") |
    (following == "(" & is_name(tokens))
  paste0(tokens, ifelse(tight, "", " "), collapse = "")
}

# The start of a statement, for a message.
quote_tokens <- function(tokens) {
  join_tokens(c(utils::head(tokens, 100), if (length(tokens) > 100) "..."))
}

# Whether text can name a variable or a label.
is_name <- function(x) {
  grepl("^(?!\\.\\d)[\\p{L}.][\\p{L}\\p{M}\\p{N}._]*$", x, perl = TRUE)
}

# Whether a string names a variable, or a product of some.
is_variable <- function(x) {
  !endsWith(x, ":") && all(is_name(strsplit(x, ":", fixed = TRUE)[[1]]))
}
