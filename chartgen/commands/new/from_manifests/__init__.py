"""`new --from`: write a chart that renders a team's own manifests."""
