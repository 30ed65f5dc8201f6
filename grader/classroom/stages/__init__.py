"""The steps of a batch, in order: receive, enrol, choose topics, evaluate, score, publish."""
