# The script that a user would write with R's rpart. It prints the seconds of the fit alone.
# Rscript peer.R DATA class|anova DEPTH SURROGATES FOLDS
arguments <- commandArgs(trailingOnly = TRUE)
table <- data.table::fread(arguments[1], stringsAsFactors = TRUE, na.strings = "")
sizes <- as.integer(arguments[3:5])
control <- rpart::rpart.control(
  cp = 0, minsplit = 2, minbucket = 1, maxcompete = 0, maxdepth = sizes[1], maxsurrogate = sizes[2], xval = sizes[3]
)
cat(system.time(rpart::rpart(y ~ ., table, method = arguments[2], control = control))[["elapsed"]], "\n")
