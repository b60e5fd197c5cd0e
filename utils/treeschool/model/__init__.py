"""The data that every layer shares: values, cases, suites, programs, outcomes and findings."""
