# Two personality traits, from 2,800 people's answers to ten six-point items.

library(ogive)

model <- "
  conscientiousness =~ C1 + C2 + C3 + C4 + C5
  neuroticism =~ N1 + N2 + N3 + N4 + N5
"
fit <- ocfa(model, psych::bfi, ordered = TRUE, dp = "neutral", seed = 1)
print(summary(fit))
