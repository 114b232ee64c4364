"""The review desk: a local web application in which a person marks a class that `batch` has graded."""
