FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/satchel \
    && /opt/satchel/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.12-slim
RUN useradd --system --uid 10001 satchel \
    && install --directory --owner satchel --mode 0700 /var/lib/satchel
COPY --from=build /opt/satchel /opt/satchel
ENV PATH=/opt/satchel/bin:$PATH SATCHEL_HOME=/var/lib/satchel
USER satchel
EXPOSE 8420
ENTRYPOINT ["satchel"]
CMD ["serve", "--host", "0.0.0.0"]
