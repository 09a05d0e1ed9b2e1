# What the suites share. A file without cases is a library: it runs nothing.
config:
  serve: site

variables:
  email: ann@example.com

secrets:
  password: ${env(SHOP_PASSWORD, kettle-42)}
