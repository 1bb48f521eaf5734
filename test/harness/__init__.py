"""Finding JDKs, running JVMs and reading tables, for the tests and the benchmark."""
