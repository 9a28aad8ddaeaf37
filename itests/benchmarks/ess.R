# The lowest node-age ESS in some trace files, by coda, summed over the files.
library(coda)
ages <- lapply(commandArgs(trailingOnly = TRUE), function(file) {
  trace <- read.delim(file, check.names = FALSE)
  effectiveSize(trace[grep("^(age\\(|t_n|mrca\\.age)", names(trace))])
})
cat(round(min(Reduce(`+`, ages))), "\n")
