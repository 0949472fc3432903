# The benchmarks' peer: a lasso under nested cross-validation, as an R user would write it.
# Rscript experiments/glmnet.R FILE, where FILE has the columns sample, label, and then genes.
suppressMessages(library(glmnet))
table <- data.table::fread(commandArgs(TRUE)[1], data.table = FALSE)
y <- factor(table$label)
x <- as.matrix(table[, -(1:2)])
set.seed(0)
right <- c()
for (draw in 1:3) {
  fold <- ave(seq_along(y), y, FUN = function(rows) sample(rep_len(1:5, length(rows))))
  for (k in 1:5) {
    fit <- cv.glmnet(x[fold != k, ], y[fold != k], family = "binomial", nfolds = 5)
    calls <- predict(fit, x[fold == k, ], s = "lambda.min", type = "class")
    right <- c(right, calls == y[fold == k])
  }
}
final <- cv.glmnet(x, y, family = "binomial", nfolds = 5)
cat(mean(right), "\n")
