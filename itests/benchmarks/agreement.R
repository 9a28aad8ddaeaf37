# How far Varve's mean ages are from BEAST's: agreement.R BEAST_LOG VARVE_LOG...
traces <- lapply(commandArgs(trailingOnly = TRUE), read.delim, check.names = FALSE)
theirs <- traces[[1]][grep("^mrca\\.age", names(traces[[1]]))]
ours <- do.call(rbind, traces[-1])[chartr(" ", "_", sub("^mrca\\.(.*)\\.originate", "\\1", names(theirs)))]
cat("The means differ by at most", signif(max(abs(colMeans(ours) - colMeans(theirs)) / sapply(ours, sd)), 2), "posterior SD\n")
