services:
  # The database.
  db:
    image: postgres
  web:
    ports:
      - 80
name: shop
