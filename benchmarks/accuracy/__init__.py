"""The accuracy of the default settings on public data sets, measured by `evaluate`."""
