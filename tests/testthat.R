library(testthat)
library(ogive)

test_check("ogive")
