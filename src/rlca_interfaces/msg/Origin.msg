# Where the local east-north-up frame touches the earth (WGS 84).
float64 lat_deg
float64 lon_deg
