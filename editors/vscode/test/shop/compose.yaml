services:
  web:
    image: ${IMAGE}
