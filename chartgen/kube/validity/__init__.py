"""Say whether the API server would refuse an object, with no cluster and no network."""
