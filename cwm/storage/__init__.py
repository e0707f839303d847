"""What cwm keeps on disk. Only this package knows an earlier format, which it migrates on opening."""
