"""`new`, `attach`, `generate` and `detach`. Each fills a Draft; the command then applies it."""
