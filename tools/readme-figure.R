# Draws the README's picture from the fit in tools/example.R. From the package
# root, with ogive, psych and ggplot2 installed:
#
#   Rscript tools/readme-figure.R

source("tools/example.R")

wording <- c(
  C1 = "Am exacting in my work", C4 = "Do things in a half-way manner",
  N1 = "Get angry easily"
)
picture <- plot(fit, "curves", items = names(wording)) +
  ggplot2::facet_wrap("item", labeller = ggplot2::as_labeller(wording)) +
  ggplot2::labs(
    x = "Conscientiousness (left, middle) or neuroticism (right), in SDs",
    caption = NULL
  ) +
  ggplot2::guides(colour = ggplot2::guide_legend(), fill = "legend") +
  ggplot2::theme(legend.position = "right")

file <- "man/figures/README-example.png"
dir.create(dirname(file), showWarnings = FALSE)
ggplot2::ggsave(file, picture, width = 8, height = 2.6, dpi = 120)
stopifnot(file.size(file) < 1e5)
