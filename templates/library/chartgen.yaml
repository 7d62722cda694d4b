# chartgen's settings for this library. After a change, run `chartgen generate` and raise the version.
apiVersion: [[ config.version ]]
isLibrary: true
# The vendors that users can choose. The first is the default of a chart that starts to use the library.
[[ compact({"profiles": config.profiles | list}) ]]
[% if config.vendors_dirs %]
# Folders of your own profiles.
[[ compact({"vendorsDirs": config.vendors_dirs | list}) ]]
[% endif %]
[% include "chartgen-offers.yaml" %]
