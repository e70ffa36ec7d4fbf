# The fuzz targets, and the replay of their regression inputs.
