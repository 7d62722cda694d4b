# chartgen's settings for this library. After a change, run `chartgen generate` and raise the version.
apiVersion: chartgen/v2
isLibrary: true
# The vendors that users can choose. The first is the default of a chart that starts to use the library.
profiles: [nvidia, amd, custom]
