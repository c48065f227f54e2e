"""The inputs of `offlocal init`: config.yaml, and the files of the TypeScript server."""
