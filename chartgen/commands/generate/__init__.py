"""The work of `generate`: update many charts, migrate old ones, and merge changed manifests in."""
