# Lives in an R kernel, attached as `companion`. The functions in `.companion` are called from Rust.

options(jupyter.plot_mimetypes = "image/svg+xml", repr.plot.width = 7, repr.plot.height = 5)

.companion <- local({
  answer_file <- file.path(Sys.getenv("COMPANION_SCRATCH"), "answer.json")
  saved <- list()

  # The kernel would wait for an answer for ever.
  shadow <- as.environment("jupyter:irkernel")
  shadow$readline <- function(...) stop("nobody is there to answer readline()", call. = FALSE)

  quoted <- function(text) vapply(text, function(one) jsonlite::toJSON(one, auto_unbox = TRUE), "")
  listed <- function(items) paste0("[", paste(items, collapse = ","), "]")
  named <- function(keys, items) paste0("{", paste(quoted(keys), items, sep = ":", collapse = ","), "}")

  scalar <- function(value) {
    if (is.object(value) || is.character(value)) return(quoted(as.character(value)))
    if (is.nan(value)) return("NaN")
    if (is.na(value)) return("null")
    if (is.logical(value)) return(tolower(value))
    if (is.infinite(value)) return(if (value > 0) "Infinity" else "-Infinity")
    sprintf("%.17g", value)
  }

  json <- function(value) {
    if (is.null(value)) return("null")
    if (!is.atomic(value) && !is.list(value) || is.complex(value)) {
      stop("a ", class(value)[1], " is no number, text, list or data frame", call. = FALSE)
    }
    if (is.table(value)) value <- c(value)
    if (is.atomic(value) && length(value) == 1) return(scalar(unname(value)))
    if (is.matrix(value)) return(listed(apply(value, 1, function(row) listed(vapply(row, scalar, "")))))
    items <- vapply(seq_along(value), function(index) json(value[[index]]), "")
    if (is.list(value) && !is.null(names(value))) named(names(value), items) else listed(items)
  }

  answer <- function(part, name, text) {
    writeLines(enc2utf8(named(part, named(name, text))), answer_file, useBytes = TRUE)
  }

  list(
    finish = function() answer("values", "packages", listed(quoted(.libPaths()))),
    size = function(width, height) {
      inches <- function(text, usual) if (nzchar(text)) as.numeric(text) else usual
      invisible(options(repr.plot.width = inches(width, 7), repr.plot.height = inches(height, 5)))
    },
    export = function(name) {
      value <- get(name, globalenv())
      if (!is.data.frame(value)) return(answer("values", name, json(value)))
      row <- function(index) listed(vapply(value, function(column) json(column[index]), ""))
      rows <- vapply(seq_len(nrow(value)), row, "")
      answer("tables", name, named(c("columns", "rows"), c(listed(quoted(names(value))), listed(rows))))
    },
    inline = function(expression) answer("values", "value", json(eval(str2expression(expression), globalenv()))),
    failure = function() answer("values", "line", "null"),
    save = function(...) invisible(saved <<- as.list(globalenv(), all.names = TRUE)),
    restore = function() {
      rm(list = setdiff(ls(globalenv(), all.names = TRUE), names(saved)), envir = globalenv())
      invisible(list2env(saved, globalenv()))
    },
    # R copies what it alters, so `restore` undoes everything.
    fingerprints = function() answer("values", "variables", "{}")
  )
})
