# Writes the files beside it, with invented values: `Rscript make.R`. The tests need no R.
suppressMessages({
  library(Biobase); library(SummarizedExperiment); library(Matrix); library(HDF5Array); library(edgeR)
})
genes <- c("HLA-A", "TP53", "MYC", "ESR1", "EGFR", "KRAS", "BRCA1", "PTEN")
counts <- outer(1:8, 1:6, function(gene, sample) (gene * 37L + sample * sample * gene^2) %% 101)
storage.mode(counts) <- "integer"
dimnames(counts) <- list(genes, paste0("S", 1:6))
samples <- data.frame(
  type = factor(rep(c("tumeur", "bénin"), 3), c("tumeur", "bénin")), age = c(NA, 41:45),
  smoker = c(TRUE, NA, FALSE), seen = as.Date("2020-01-01") + 0:5, row.names = colnames(counts)
)
features <- data.frame(symbol = tolower(genes), row.names = genes)
ranges <- setNames(GRanges("chr1", IRanges(1:8, width = 5), gene_name = features$symbol), genes)
eset <- ExpressionSet(counts, AnnotatedDataFrame(samples), AnnotatedDataFrame(features))
experiment <- function(...) SummarizedExperiment(list(...), colData = samples, rowData = features)

saveRDS(list(GSE1_series_matrix.txt.gz = eset), "get_geo.rds")
saveRDS(experiment(tpm = counts / 4, counts = counts), "assays.rds", compress = "xz")
saveRDS(experiment(Matrix(counts, sparse = TRUE)), "sparse.rds", compress = "bzip2", version = 2)
saveRDS(SummarizedExperiment(unname(counts), colData = samples, rowRanges = ranges), "ranged.rds")
saveRDS(experiment(log(DelayedArray(counts))), "delayed.rds")
saveRDS(DGEList(counts, samples = samples, genes = features), "edger.rds")
saveHDF5SummarizedExperiment(experiment(counts = counts), ".", prefix = "on_disk_", replace = TRUE)
saveRDS(replace(counts, 2, NA), "matrix.rds")
saveRDS(data.frame(samples["type"], t(counts)), "frame.rds")
saveRDS(samples, "samples.rds")

shuffled <- samples[6:1, ]
compiled <- list(compiler::cmpfun(function(a = list(b = 1)) for (i in a) unlink("proof")), lapply)
bytes <- structure(as.raw(1:3), note = "x")
delayedAssign("promise", file.create("proof"))
save(compiled, bytes, promise, counts, shuffled, file = "workspace.RData", eval.promises = FALSE)
earlier <- experiment(counts = counts) # as until 2019, but without the class's large definition
earlier@assays <- new("ShallowSimpleListAssays", data = earlier@assays@data)
rm(list = grep("data$", ls(earlier@assays, all.names = TRUE), value = TRUE, invert = TRUE), envir = earlier@assays)
saveRDS(earlier, "earlier.rds", compress = "xz")
other <- eset[, 1:4]
save(eset, other, file = "two.RData")
cohort <- list(x = t(unname(counts)), y = samples$type)
save(cohort, file = "list.rda")
