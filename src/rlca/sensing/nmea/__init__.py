"""NMEA 0183 and AIS: links, logs, decoders and the encoder."""
