test_that("a write that fails at any point leaves the file as it was", {
  file <- file.path(withr::local_tempdir(), "saved.rds")
  # Random bytes do not compress, so the limit falls in turn on each of a file's
  # last bytes, and then ever further from its end.
  noise <- withr::with_seed(1, as.raw(sample(0:255, 40000, TRUE)))
  sizes <- c(4020:4060, seq(5000, 40000, 5000))
  said <- with_file_limit(4096, function(noise, sizes, file) {
    save <- asNamespace("ogive")$save_atomically
    for (size in sizes) {
      object <- noise[seq_len(size)]
      save("before", file)
      saved <- save(object, file)
      whole <- identical(readRDS(file), if (saved) object else "before")
      cat(if (!whole) "x" else if (saved) "s" else "-")
    }
  }, list(noise, sizes, file))
  expect_match(said, "^s[s-]{39}-{9}$")
  expect_equal(dir(dirname(file)), "saved.rds")
})

test_that("a file that cannot be opened leaves no connection behind", {
  absent <- file.path(withr::local_tempdir(), "no folder", "file.rds")
  before <- getAllConnections()
  expect_null(read_whole(absent))
  expect_false(save_atomically(1, absent))
  expect_identical(getAllConnections(), before)
})
